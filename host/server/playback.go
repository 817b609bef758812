package server

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/dugout-bots/dugout/host/lobby"
	"github.com/dugout-bots/dugout/host/replay"
	"github.com/dugout-bots/dugout/host/roster"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
	"github.com/dugout-bots/dugout/runtime/text"
)

const maxReplaySpeed = 16

// playback is a replay as one page watches it.
type playback struct {
	player      *replay.Player
	first, last float64 // ticks
	tick, speed float64
	movedAt     time.Time
	shownTick   int64
	abilities   []string
}

func (s *Server) watchReplay(w http.ResponseWriter, r *http.Request) error {
	recorded := s.options.Replay
	first := recorded.Setup.StartTick
	from, _ := strconv.ParseInt(r.URL.Query().Get("tick"), 10, 64) // without one, from the start
	return s.stream(w, r, &playback{
		player: recorded.Player(), first: float64(first), last: float64(first + recorded.Ticks), tick: float64(from), speed: 1, movedAt: time.Now(), shownTick: -1,
		abilities: recorded.Setup.AbilityNames(),
	})
}

func (p *playback) sendFrame(to *socket, count int) bool {
	p.tick = min(max(p.tick+time.Since(p.movedAt).Seconds()*game.TickHz*p.speed, p.first), p.last)
	p.movedAt = time.Now()
	state, drivers := p.player.At(int64(p.tick))
	if count%statusEveryFrames == 0 {
		status := lobby.Status{ID: "replay", Tick: state.Tick, Score: state.Score, Paused: p.speed == 0, Seats: make([]roster.SeatReport, state.CarCount)}
		for _, d := range drivers {
			if d.Seat >= 0 && d.Seat < state.CarCount {
				status.Seats[d.Seat] = roster.SeatReport{Brain: d.Brain, Version: d.Version, Loader: d.Loader, Owner: seats.Owner(d.Owner), Team: state.Cars[d.Seat].Team.String()}
			}
		}
		send(to, statusMessage{"status", status})
	}
	if state.Tick != p.shownTick {
		p.shownTick = state.Tick
		f := newFrame(&state, p.abilities)
		f.Drawings = p.player.Drawings()
		send(to, f)
	}
	return true
}

func (p *playback) hear(_ *socket, m *message) error {
	switch {
	case m.Type == "seek":
		p.tick = float64(m.Tick)
	case m.Type != "speed":
		return text.Unknown("message type", m.Type, []string{"seek", "speed"})
	case m.Speed < 0 || m.Speed > maxReplaySpeed:
		return fmt.Errorf("a speed of %g: expected 0 to %d", m.Speed, maxReplaySpeed)
	default:
		p.speed = m.Speed
	}
	return nil
}

func (*playback) end() {}
