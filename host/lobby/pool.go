package lobby

import (
	"runtime"
	"sync"
	"time"

	"github.com/dugout-bots/dugout/host/match"
)

// workersPerCore leaves workers to spare while some wait for a slow brain.
const workersPerCore = 4

// pool gives every lobby a turn on a worker at each beat of one 60 Hz clock.
type pool struct {
	turns   chan turn
	stopped chan struct{}
	done    sync.WaitGroup
}

type turn struct {
	lobby *Lobby
	beat  time.Time
}

func (p *pool) start(h *Hub) {
	p.turns, p.stopped = make(chan turn, h.options.MaxLobbies), make(chan struct{})
	p.done.Go(func() { p.keepTime(h) })
	for range workersPerCore * runtime.GOMAXPROCS(0) {
		p.done.Go(func() {
			for turn := range p.turns {
				turn.lobby.catchUp(turn.beat)
				turn.lobby.queued.Store(false)
			}
		})
	}
}

// keepTime sleeps to absolute deadlines, so that lateness never adds up.
func (p *pool) keepTime(h *Hub) {
	defer close(p.turns)
	var lobbies []*Lobby
	timer := time.NewTimer(0)
	defer timer.Stop()
	for origin := time.Now(); ; {
		select {
		case <-p.stopped:
			return
		case <-timer.C:
		}
		beat := origin.Add(time.Since(origin).Truncate(match.FrameTime))
		lobbies = h.appendLobbies(lobbies[:0])
		for _, l := range lobbies {
			if l.queued.CompareAndSwap(false, true) {
				p.turns <- turn{l, beat}
			}
		}
		clear(lobbies)
		timer.Reset(time.Until(beat.Add(match.FrameTime)))
	}
}

func (p *pool) stop() {
	close(p.stopped)
	p.done.Wait()
}
