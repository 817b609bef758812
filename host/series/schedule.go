package series

import (
	"cmp"
	"slices"

	"github.com/dugout-bots/dugout/host/config"
	"github.com/dugout-bots/dugout/host/roster"
	"github.com/dugout-bots/dugout/runtime/game"
)

// In real time, brains load this long ahead, so that they change over on the same tick as headless.
const leadTicks = 10 * game.TickHz

// schedule makes a match's planned swaps.
type schedule struct {
	roster   *roster.Roster
	headless bool
	planned  []config.Swap
	loading  []chan *roster.Swap // for the first of them; each gives nil after a failure
}

func newSchedule(swaps []config.Swap, r *roster.Roster, headless bool) *schedule {
	planned := slices.SortedStableFunc(slices.Values(swaps), func(a, b config.Swap) int { return cmp.Compare(a.At, b.At) })
	return &schedule{roster: r, headless: headless, planned: planned}
}

func (s *schedule) installDue() {
	for len(s.planned) > 0 {
		s.loadAhead()
		if s.roster.Game.LiveTicks() < s.planned[0].At.Ticks() || !s.headless && len(s.loading[0]) == 0 {
			return
		}
		swap := <-s.loading[0]
		if swap != nil {
			if err := s.roster.Install(swap); err != nil {
				s.roster.Log.Warn("the swapped-in bot did not start", "seat", s.planned[0].Seat, "cause", err)
			}
		}
		s.planned, s.loading = s.planned[1:], s.loading[1:]
	}
}

func (s *schedule) loadAhead() {
	for _, next := range s.planned[len(s.loading):] {
		if len(s.loading) >= game.MaxCars || s.roster.Game.LiveTicks()+leadTicks < next.At.Ticks() {
			return
		}
		loaded := make(chan *roster.Swap, 1)
		s.loading = append(s.loading, loaded)
		go func() {
			swap, err := s.roster.Prepare(roster.Seat{Index: next.Seat, Spec: next.Spec})
			if err != nil {
				s.roster.Log.Warn("the swap failed; the old brain plays on", "seat", next.Seat, "cause", err)
				swap = nil
			}
			loaded <- swap
		}()
	}
}

func (s *schedule) close() {
	for _, loaded := range s.loading {
		swap := <-loaded
		if swap != nil {
			swap.Discard()
		}
	}
}
