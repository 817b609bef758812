package rlbot

import (
	"time"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
)

const (
	// silentTicks without an input hand the car to the seat's brain, until the next input.
	silentTicks = 5 * game.TickHz
	// After maxTimeouts in a row, lockstep stops waiting until the agent is heard again.
	maxTimeouts = 3
)

// place is a car or a script's slot, for which an agent may connect. It is guarded by the server's mutex.
type place struct {
	session   *Session
	agent     Agent
	index     int // the seat, or the script's position
	team      uint32
	holder    *connection
	started   bool
	processes []*process

	latest            game.Controls
	fresh             bool
	askedAt           time.Time // of the oldest packet that has no answer; zero if there is none
	took              time.Duration
	silence, timeouts int
	skipsPauses       bool // it answers only during live play
	delayed           [maxDelayTicks + 1]game.Controls
}

func (p *place) ready() bool { return p.holder != nil && p.holder.ready }

func (p *place) vacate() {
	*p = place{session: p.session, agent: p.agent, index: p.index, team: p.team, started: p.started, processes: p.processes}
	p.session.signal()
}

func (p *place) receive(controls game.Controls) {
	p.latest, p.fresh, p.timeouts = controls, true, 0
	if !p.askedAt.IsZero() {
		p.took, p.askedAt = time.Since(p.askedAt), time.Time{}
	}
	p.session.signal()
}

// Steer implements seats.Pilot.
func (p *place) Steer(state *game.State, seat int) seats.Input {
	s := p.session
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	input := seats.Input{Presence: seats.Holding}
	if s.lockstep && !p.await(state.Phase.Live()) {
		input.Presence = seats.Overdue
	}
	if p.fresh {
		input.Presence, input.Took, p.fresh, p.silence = seats.Fresh, p.took, false, 0
	} else if state.Phase.Live() {
		p.silence++
	}
	if !p.ready() || p.silence > silentTicks {
		return seats.Input{}
	}

	delay := s.settings.DelayTicks
	if !s.lockstep { // an answer cannot come within the frame of its packet, which is a tick already
		delay = max(delay-1, 0)
	}
	copy(p.delayed[1:delay+1], p.delayed[:])
	p.delayed[0] = p.latest
	if input.Controls = p.delayed[delay]; input.Controls.Ability != 0 {
		input.Controls.Ability = firstReady(state, seat)
	}
	return input
}

// firstReady is the ability that use_item fires.
func firstReady(state *game.State, seat int) uint8 {
	for i, ability := range &state.Abilities {
		if ability.Kind != game.NoAbility && state.Cars[seat].Cooldowns[i] == 0 {
			return uint8(i + 1)
		}
	}
	return 0
}

// await waits for the answer to the last packet, and returns false if one was owed and has not come.
func (p *place) await(live bool) bool {
	owed := func() bool { return p.ready() && !p.askedAt.IsZero() }
	if !live && p.skipsPauses {
		p.askedAt = time.Time{}
	}
	if p.timeouts >= maxTimeouts || !owed() {
		return !owed()
	}
	s := p.session
	if s.waitUntil(time.Now().Add(time.Duration(s.settings.TimeoutSeconds*float64(time.Second))), func() bool { return !owed() }) {
		return true
	}
	if p.askedAt = (time.Time{}); !live {
		p.skipsPauses = true
		return true
	}
	p.timeouts++
	return false
}
