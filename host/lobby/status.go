package lobby

import (
	"sync/atomic"
	"time"

	"github.com/dugout-bots/dugout/host/match"
	"github.com/dugout-bots/dugout/host/rlbot"
	"github.com/dugout-bots/dugout/host/roster"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// Timing is how well a lobby has kept its deadlines.
type Timing struct {
	Lateness seats.Histogram // of the start of each frame
	Dropped  int64           // frames that it fell too far behind to run
}

const (
	loadUnits = 1e6 // to a core
	// warmUpFrames cover the first countdown, in which brains rest.
	warmUpFrames = 4 * match.FrameHz
)

// meter measures what a lobby costs. Only load may be read off the loop.
type meter struct {
	load     atomic.Int64
	timing   Timing
	frames   int
	deciding time.Duration // in this frame
	second   time.Duration // the cost of this second's frames
	recent   [match.TicksPerFrame]time.Duration
}

func (m *meter) count(late, took time.Duration) {
	cost := took + m.deciding
	m.timing.Lateness.Add(late)
	m.frames++
	m.deciding, m.second, m.recent[m.frames%len(m.recent)] = 0, m.second+cost, cost
	if m.frames%match.FrameHz != 0 {
		return
	}
	if m.frames > warmUpFrames {
		m.load.Store((3*m.load.Load() + int64(m.second.Seconds()*loadUnits)) / 4)
	}
	m.second = 0
}

func (m *meter) cores() float64 { return float64(m.load.Load()) / loadUnits }

// Timing returns the lobby's record so far.
func (l *Lobby) Timing() Timing {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.meter.timing
}

// Status is a lobby as the HTTP API gives it.
type Status struct {
	ID      string              `json:"id"`
	Tick    int64               `json:"tick"`
	Score   [2]int              `json:"score"`
	Phase   string              `json:"phase"`
	Clock   float32             `json:"clock"`
	Paused  bool                `json:"paused"`
	Dropped int64               `json:"dropped_frames"`
	Seats   []roster.SeatReport `json:"seats"`
}

// Status describes the lobby now.
func (l *Lobby) Status() Status {
	l.mu.Lock()
	defer l.mu.Unlock()
	state := &l.roster.Game.State
	status := Status{
		ID: l.ID, Tick: state.Tick, Score: state.Score, Phase: state.Phase.String(), Clock: state.Clock,
		Paused: l.pace.paused, Dropped: l.meter.timing.Dropped, Seats: make([]roster.SeatReport, state.CarCount),
	}
	if l.closed { // its brains are being freed
		status.Seats = status.Seats[:0]
	}
	for seat := range status.Seats {
		totals := l.roster.Totals(seat)
		status.Seats[seat] = totals.Report()
	}
	return status
}

// View is what there is to draw.
type View struct {
	State game.State
	Rules match.Rules
	// Cost is that of the dearer of the last two frames, with its decisions.
	Cost     time.Duration
	Drawings []rlbot.Drawing
}

// View returns the lobby now.
func (l *Lobby) View() View {
	l.mu.Lock()
	defer l.mu.Unlock()
	g := &l.roster.Game
	return View{g.State, g.Setup().Rules, max(l.meter.recent[0], l.meter.recent[1]), l.roster.Drawings()}
}
