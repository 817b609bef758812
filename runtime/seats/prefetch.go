package seats

import "github.com/dugout-bots/dugout/runtime/simd"

// Prefetch starts to bring the table's own part of what a frame uses into the cache. It is for a host with so many
// tables that each frame starts cold. Give it a moment, with other work, and then call PrefetchBrains.
func (t *Table) Prefetch(cars int) {
	simd.Prefetch(&t.config)
	simd.PrefetchFields(&t.groups, &t.starvedUntilTick)
	for i := range cars {
		s := &t.seats[i]
		simd.PrefetchFields(&s.index, &s.pilot.Pilot)
	}
}

// PrefetchBrains is Prefetch for what the seats point to.
func (t *Table) PrefetchBrains(cars int) {
	for i := range cars {
		s := &t.seats[i]
		if s.share != nil {
			simd.Prefetch(s.share)
		}
		if s.active != nil {
			simd.PrefetchFields(&s.active.info, &s.active.who)
		}
		if len(s.pending) > 0 {
			simd.Prefetch(&s.pending[0])
		}
	}
	for _, g := range t.groups {
		if w := g.worker; w != nil {
			simd.Prefetch(w)
		}
	}
	for i := range cars {
		if s := &t.seats[i]; len(s.pending) > 0 {
			q := s.pending[0]
			simd.PrefetchFields(&q.binding, &q.timing)
			simd.PrefetchFields(&q.call.Observation.Canvas, &q.call.Fault)
		}
	}
	for _, g := range t.groups {
		if w := g.worker; w != nil && len(w.free) > 0 {
			simd.Prefetch(w.free[len(w.free)-1]) // the next to be asked
		}
	}
}
