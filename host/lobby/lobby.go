package lobby

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dugout-bots/dugout/host/match"
	"github.com/dugout-bots/dugout/host/replay"
	"github.com/dugout-bots/dugout/host/rlbot"
	"github.com/dugout-bots/dugout/host/roster"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// Lobby is one match after another, in real time. It is safe for concurrent use.
type Lobby struct {
	ID string

	hub         *Hub
	borrowed    bool // the roster is Play's caller's, for one match
	beforeFrame func()
	over, done  chan struct{}
	queued      atomic.Bool
	meter       meter

	mu       sync.Mutex // held through each frame
	roster   *roster.Roster
	pace     pace
	players  [game.MaxCars]*Player
	watchers []*func(*match.Game)
	recorder *replay.Recorder
	closed   bool

	awaitAgentsUntil time.Time
	framesOver       int
}

func newLobby(h *Hub, id string, r *roster.Roster) *Lobby {
	l := &Lobby{ID: id, hub: h, roster: r, over: make(chan struct{}, 1), done: make(chan struct{}), pace: pace{frameTime: match.FrameTime}}
	l.meter.load.Store(assumedLoad * loadUnits)
	r.Watch(feed{l})
	return l
}

// feed is the lobby as an observer of its match.
type feed struct{ *Lobby }

func (f feed) Noted(note *seats.Note) { f.meter.deciding += note.Cost.Total() }

func (f feed) Ticked(g *match.Game, input *match.Input) {
	if f.recorder != nil {
		f.recorder.Ticked(g, input)
	}
	for _, watch := range f.watchers {
		(*watch)(g)
	}
}

// Watch calls ticked after every tick, on the loop: it must not wait, nor call the lobby.
func (l *Lobby) Watch(ticked func(g *match.Game, drivers *seats.Table)) (stop func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	watch := func(g *match.Game) { ticked(g, l.roster.Seats) }
	l.watchers = append(l.watchers, &watch)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.watchers = slices.DeleteFunc(l.watchers, func(other *func(*match.Game)) bool { return other == &watch })
	}
}

// Cars returns the number of seats.
func (l *Lobby) Cars() int { return l.roster.Cars() }

// Team returns a seat's team.
func (l *Lobby) Team(seat int) game.Team { return l.roster.Team(seat) }

// Done is closed when the lobby is.
func (l *Lobby) Done() <-chan struct{} { return l.done }

// Swap loads a brain, which takes the seat at the next decision. If it does not load, the old one plays on.
func (l *Lobby) Swap(seat int, spec brain.Spec) error {
	swap, err := l.roster.Prepare(roster.Seat{Index: seat, Spec: spec})
	if err != nil {
		return err
	}
	return l.install(swap)
}

// AwaitSwap returns once a seat has changed over, or the lobby stands still.
func (l *Lobby) AwaitSwap(ctx context.Context, seat int) {
	for ctx.Err() == nil && l.swapping(seat) {
		time.Sleep(match.FrameTime / 4)
	}
}

func (l *Lobby) install(swap *roster.Swap) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		swap.Discard()
		return ErrClosed
	}
	defer l.dropDisplaced()
	return l.roster.Install(swap)
}

func (l *Lobby) swapping(seat int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !l.closed && !l.pace.paused && !l.waiting() && l.roster.Seats.Status(seat).Swapping
}

// Respawn is roster.Roster.Respawn.
func (l *Lobby) Respawn(described *rlbot.Match) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return ErrClosed
	}
	defer l.dropDisplaced()
	return l.roster.Respawn(described)
}

// record starts the recording of the match that is about to begin.
func (l *Lobby) record() {
	shelf := l.hub.options.Recordings
	if shelf == nil {
		return
	}
	file, err := shelf.Create()
	if err != nil {
		l.roster.Log.Error("the match is not recorded", "cause", err)
		return
	}
	l.roster.Log.Info("recording", "file", file.Name())
	l.recorder = replay.Record(file, l.roster.Match, false, l.roster.Log)
}

func (l *Lobby) finishRecording() {
	if recorder := l.recorder; recorder != nil {
		l.recorder = nil
		l.hub.busy.Go(func() { _ = recorder.Close() }) // it logs its own failures
	}
}

// Close ends the lobby and frees its brains.
func (l *Lobby) Close() {
	l.mu.Lock()
	again := l.closed
	if l.closed = true; !again {
		l.finishRecording()
		for _, p := range l.players {
			p.dismiss()
		}
	}
	l.mu.Unlock()
	if again {
		return
	}
	l.hub.remove(l)
	close(l.done)
	if !l.borrowed {
		l.roster.Close()
		l.roster.Log.Info("lobby closed")
	}
	l.hub.busy.Done()
}
