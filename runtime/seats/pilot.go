package seats

import (
	"time"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// Pilot is a person or a program that drives from outside. While it is present
// the seat's brain rests; when it is not, the brain takes the car as it is.
type Pilot interface {
	// Steer is called on the loop for every tick.
	Steer(state *game.State, seat int) Input
}

// Presence says what a pilot has done since the last tick.
type Presence uint8

// The kinds of presence.
const (
	Absent  Presence = iota // it has gone, or is silent
	Holding                 // its last controls stand
	Fresh                   // it has decided
	Overdue                 // it should have, and its last controls stand
)

// Input is a pilot's answer for one tick.
type Input struct {
	Presence Presence
	Controls game.Controls
	Took     time.Duration // of a fresh decision, if known
}

type pilot struct {
	Pilot
	who     Identity
	stages  brain.Stages
	present bool
}

// SetPilot gives a seat a pilot from the next tick, or takes it away with nil.
func (t *Table) SetPilot(seat int, p Pilot, who Identity, stages brain.Stages) {
	s := &t.seats[seat]
	s.pilot.Pilot = p
	if p != nil {
		s.pilot.who, s.pilot.stages = who, stages
	}
}

// Pilot returns the seat's pilot, present or not, or nil.
func (t *Table) Pilot(seat int) Pilot { return t.seats[seat].pilot.Pilot }

// askPilot reports whether the pilot has just come or gone.
func (t *Table) askPilot(s *seat, state *game.State) (changed bool) {
	var input Input
	if s.pilot.Pilot != nil {
		input = s.pilot.Steer(state, s.index)
	}
	present := input.Presence != Absent
	if changed = present != s.pilot.present; changed {
		s.pilot.present = present
		s.forget()
	}
	if present {
		s.held = input.Controls.Sanitized()
	}
	switch input.Presence {
	case Fresh:
		t.notify(Decided, s, &s.pilot.who, brain.Cost{Start: time.Now().Add(-input.Took), Transport: input.Took}, nil)
	case Overdue:
		t.notify(Late, s, &s.pilot.who, brain.Cost{}, nil)
	}
	return changed
}
