package roster

import (
	"fmt"

	"github.com/dugout-bots/dugout/host/catalog"
	"github.com/dugout-bots/dugout/host/rlbot"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// Swap is new drivers, loaded and tested. Pass it to Install, or call Discard.
type Swap struct {
	seats       []Seat
	assignments []seats.Assignment
	change      *seats.Change
}

// Prepare loads, tests and warms new drivers. It may take seconds, and the match is untouched if it fails.
func (r *Roster) Prepare(wanted ...Seat) (*Swap, error) {
	swap, err := r.load(wanted)
	if err == nil {
		swap.change, err = seats.Prepare(swap.assignments...)
	}
	return swap, err
}

func (r *Roster) load(wanted []Seat) (*Swap, error) {
	swap := &Swap{}
	for _, seat := range wanted {
		assignment, err := r.assign(&seat)
		if err != nil {
			for _, loaded := range swap.assignments {
				_ = loaded.Module.Close()
			}
			return nil, err
		}
		swap.seats, swap.assignments = append(swap.seats, seat), append(swap.assignments, assignment)
	}
	return swap, nil
}

func (r *Roster) assign(seat *Seat) (seats.Assignment, error) {
	if seat.Index < 0 || seat.Index >= len(r.teams) {
		return seats.Assignment{}, fmt.Errorf("%w: %d is not from 0 to %d", ErrNoSeat, seat.Index, len(r.teams)-1)
	}
	if seat.agent == nil && catalog.IsRLBot(seat.Spec) {
		if err := seat.Spec.Options.Allow(); err != nil {
			return seats.Assignment{}, err
		}
		agent, err := rlbot.ReadAgent(seat.Spec.Name)
		if err != nil {
			return seats.Assignment{}, err
		}
		seat.agent = &agent
	}
	spec, teamSize := seat.Spec, 0
	if seat.agent != nil {
		spec = standIn
	}
	for _, team := range r.teams {
		if team == r.teams[seat.Index] {
			teamSize++
		}
	}
	return r.options.Catalog.Load(seat.Index, spec, teamSize)
}

// Install changes the drivers over. Its error is that of an RLBot bot that did not start.
func (r *Roster) Install(swap *Swap) error {
	r.Seats.Install(swap.change)
	return r.seatAgents(swap.seats)
}

// Discard frees a swap that will not be installed.
func (s *Swap) Discard() { s.change.Discard() }
