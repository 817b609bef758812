package roster

import (
	"slices"
	"sync"
	"sync/atomic"
)

// reloads follows the seats' plugin files. The loop only installs what it finds ready.
type reloads struct {
	stops   map[string]func() // by file; the loop's own
	loading sync.Mutex        // keeps reloads in order, and close waiting for the last
	waiting atomic.Bool
	again   sync.WaitGroup // work that the loop hands off

	mu     sync.Mutex
	seats  []Seat // those that play a plugin
	ready  []*Swap
	closed bool
}

func (r *Roster) watchPlugins() {
	var plugged []Seat
	kept := map[string]func(){}
	for seat := range r.teams {
		spec := r.specs[seat]
		if !spec.IsPath() {
			continue
		}
		plugged = append(plugged, Seat{Index: seat, Spec: spec})
		if stop := r.reloads.stops[spec.Name]; stop != nil {
			kept[spec.Name] = stop
			delete(r.reloads.stops, spec.Name)
		} else if kept[spec.Name] == nil {
			kept[spec.Name] = r.options.Catalog.Watch(spec.Name, func() { r.reload(spec.Name) })
		}
	}
	r.reloads.stopWatching()
	r.reloads.stops = kept
	r.reloads.mu.Lock()
	defer r.reloads.mu.Unlock()
	r.reloads.seats = plugged
}

func (r *Roster) reload(file string) {
	state := &r.reloads
	state.loading.Lock()
	defer state.loading.Unlock()
	state.mu.Lock()
	wanted := slices.DeleteFunc(slices.Clone(state.seats), func(seat Seat) bool { return seat.Spec.Name != file || state.closed })
	state.mu.Unlock()
	if len(wanted) == 0 {
		return
	}
	swap, err := r.Prepare(wanted...)
	if err != nil {
		r.Log.Warn("the changed plugin did not load; the old version plays on", "file", file, "cause", err)
		return
	}
	state.mu.Lock()
	defer state.mu.Unlock()
	state.ready = append(state.ready, swap)
	state.waiting.Store(true)
}

func (r *Roster) installReloads() {
	if !r.reloads.waiting.Load() {
		return
	}
	for _, swap := range r.reloads.take() {
		overtaken := slices.ContainsFunc(swap.seats, func(seat Seat) bool { return seat.Spec.String() != r.specs[seat.Index].String() })
		unchanged := !slices.ContainsFunc(swap.seats, func(seat Seat) bool {
			return r.Seats.Status(seat.Index).Version != swap.assignments[0].Module.Version()
		})
		if overtaken { // by a swap while it loaded; the other seats still want the new version
			r.reloads.again.Go(func() { r.reload(swap.seats[0].Spec.Name) })
		}
		if overtaken || unchanged {
			r.reloads.again.Go(swap.Discard)
		} else {
			r.Seats.Install(swap.change)
		}
	}
}

func (s *reloads) take() (ready []*Swap) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ready, s.ready = s.ready, nil
	s.waiting.Store(false)
	return ready
}

func (s *reloads) stopWatching() {
	for _, stop := range s.stops {
		stop()
	}
}

func (s *reloads) close() {
	s.stopWatching()
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.again.Wait()
	s.loading.Lock()
	defer s.loading.Unlock()
	for _, swap := range s.take() {
		swap.Discard()
	}
}
