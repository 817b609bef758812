package lobby

import (
	"fmt"
	"time"

	"github.com/dugout-bots/dugout/host/match"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/simd"
)

const (
	// maxBacklog is how far behind its deadlines a lobby catches up from; older frames are dropped.
	maxBacklog    = 6 * match.FrameTime
	rematchFrames = 5 * match.FrameHz

	minSpeed, maxSpeed = 0.1, 10
	maxStepTicks       = 10 * game.TickHz
)

// pace is when a lobby's frames are due.
type pace struct {
	next      time.Time // zero while it stands still
	frameTime time.Duration
	paused    bool
	// hurriedFrames is how many more may need an answer to a question from before the last catching up.
	hurriedFrames int

	awaitAgentsUntil time.Time
	framesOver       int  // since the match ended
	staysEnded       bool // an RLBot runner starts the next match itself
}

// prefetchOwn starts to bring the lobby's own fields into the cache, two turns ahead. It needs no lock.
func (l *Lobby) prefetchOwn() {
	simd.PrefetchFields(&l.hub, &l.missedBeats)
	simd.Prefetch(&l.costs.starved)
	simd.PrefetchFields(&l.costs.seatSecond, &l.people.roster)
	simd.Prefetch(&l.recording)
	simd.Prefetch(&l.viewing)
}

// prefetchParts follows the pointers that never change, a turn ahead. It needs no lock.
func (l *Lobby) prefetchParts() {
	l.roster.PrefetchOwn()
	l.minute.Prefetch()
}

// catchUp runs the frames that are due by the beat.
func (l *Lobby) catchUp(beat time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed { // Close frees the roster without the lock
		return
	}
	l.recording.prefetch()
	l.roster.Prefetch()
	p := &l.pace
	if behind := beat.Sub(p.next); p.next.IsZero() {
		p.next = beat
	} else if behind > maxBacklog {
		l.costs.timing.Dropped += int64((behind - maxBacklog) / p.frameTime)
		p.next = beat.Add(-maxBacklog)
	}
	for ; !p.next.After(beat); p.next = p.next.Add(p.frameTime) {
		if p.paused || l.waiting() {
			p.next = time.Time{}
			l.costs.setStarved(false)
			return
		}
		if p.next.Before(beat) && p.frameTime >= match.FrameTime {
			p.hurriedFrames = brain.MaxDelayTicks/match.TicksPerFrame + 1
		}
		if p.hurriedFrames > 0 {
			p.hurriedFrames--
			l.roster.Seats.GrantDelay(match.TicksPerFrame)
		}
		l.frame(p.next)
	}
}

// waiting reports whether the next frame depends on someone outside.
func (l *Lobby) waiting() bool {
	if !l.pace.awaitAgentsUntil.IsZero() {
		if !l.roster.Ready() && time.Now().Before(l.pace.awaitAgentsUntil) {
			return true
		}
		l.pace.awaitAgentsUntil = time.Time{}
	}
	return l.guest != nil && l.roster.Over() || l.people.count() == 1 && l.people.find((*Player).connected).holdsLobby()
}

func (l *Lobby) frame(due time.Time) {
	if l.guest != nil {
		l.guest.beforeFrame()
	}
	began := time.Now()
	l.roster.Frame(began.Sub(due))
	l.costs.count(began.Sub(due), time.Since(began))
	l.costs.setStarved(l.roster.Seats.Starved())
	l.missedBeats.Store(0)
	if !l.roster.Over() {
		return
	}
	if l.tally.result == nil {
		l.endMatch()
	}
	l.pace.framesOver++
	if l.pace.framesOver >= rematchFrames && !l.pace.staysEnded && !l.playedAll() && !l.hub.Draining() {
		l.rematch()
	}
}

// Pause stops or restarts the game.
func (l *Lobby) Pause(paused bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pace.paused = paused
}

// Step pauses the game, and runs some ticks of it.
func (l *Lobby) Step(ticks int) error {
	if ticks < 1 || ticks > maxStepTicks {
		return fmt.Errorf("a step of %d ticks: expected 1 to %d", ticks, maxStepTicks)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return ErrClosed
	}
	l.pace.paused = true
	for ; ticks >= match.TicksPerFrame; ticks -= match.TicksPerFrame {
		l.frame(time.Now())
	}
	if ticks > 0 {
		l.roster.Tick()
	}
	return nil
}

// SetSpeed makes the game run at a multiple of real time.
func (l *Lobby) SetSpeed(speed float64) error {
	if !(speed >= minSpeed && speed <= maxSpeed) {
		return fmt.Errorf("a speed of %g: expected %g to %g", speed, minSpeed, float64(maxSpeed))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pace.frameTime = time.Duration(float64(match.FrameTime) / speed)
	return nil
}
