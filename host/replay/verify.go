package replay

import (
	"cmp"

	"github.com/dugout-bots/dugout/host/match"
	"github.com/dugout-bots/dugout/runtime/brain/wire"
)

// Verify plays the inputs again and returns the game as it ends. If any tick
// differs from the recording, the error is a *Mismatch.
func (r *Replay) Verify() (*match.Game, error) {
	g := new(match.Game)
	if err := g.Reset(r.Setup); err != nil {
		return nil, err
	}
	var s segment
	for index := range r.segments {
		r.load(index, &s)
		for at, check := range s.checks {
			input, err := s.next(at, len(r.teams))
			if err != nil {
				return nil, err
			}
			g.Step(&input)
			if hash := g.Hash(); uint16(hash) != check || at == len(s.checks)-1 && hash != s.hash {
				return nil, &Mismatch{g.State.Tick, r.Physics}
			}
		}
	}
	return g, nil
}

// next uses up the input of the segment's next tick.
func (s *segment) next(at, cars int) (input match.Input, err error) {
	for seat := range cars {
		held := &s.controls[seat][0]
		input.Controls[seat] = held.unpack()
		if held.ticks--; held.ticks == 0 {
			s.controls[seat] = s.controls[seat][1:]
		}
	}
	if len(s.notes.Changes) == 0 || s.notes.Changes[0].At != at {
		return input, nil
	}
	c := s.notes.Changes[0]
	s.notes.Changes, input.Changed = s.notes.Changes[1:], c.Changed
	if c.State != nil {
		input.Edit = &match.Edit{Ball: c.Ball, Cars: c.Cars}
		for seat, parts := range c.Parts {
			input.Edit.Parts[seat] = cmp.Or(parts, match.WholeCar)
		}
		err = wire.ReadState(c.State, &input.Edit.State)
	}
	return input, err
}
