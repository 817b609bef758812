package module

import (
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
	"github.com/dugout-bots/dugout/runtime/simd"
)

// An update that fails for want of disk, say, is tried again after a wait that doubles.
const firstRetry, longestRetry = time.Second, 32 * time.Second

// Follower is one table's part in an Updater.
type Follower struct {
	updater *Updater
	table   *seats.Table
	policy  Policy
	log     *slog.Logger

	// offers has each change that is ready, under the first of its seats. It can be withdrawn until the loop takes it.
	offers [game.MaxCars]atomic.Pointer[seats.Change]

	mu      sync.Mutex // Install never takes it
	checked [game.MaxCars]check
	closed  bool
}

// check is the last look at a seat. A brain that was swapped in is looked at too, since it may have aged on its way.
type check struct {
	present *seats.Assignment
	edition Edition
	retryAt time.Time // zero unless it failed
	wait    time.Duration
}

// Install commits the changes that are ready. Call it on the loop, between two ticks.
func (f *Follower) Install() {
	for seat := range f.offers {
		if f.offers[seat].Load() == nil {
			continue
		}
		if change := f.offers[seat].Swap(nil); change != nil {
			f.table.Install(change)
		}
	}
}

// Prefetch starts to bring what Install reads into the cache.
func (f *Follower) Prefetch() { simd.Prefetch(&f.offers) }

// Close stops following the table. It waits for no load. It does nothing on a nil Follower.
func (f *Follower) Close() {
	if f == nil {
		return
	}
	f.updater.remove(f)
	f.mu.Lock()
	f.closed = true
	f.mu.Unlock()
	for seat := range f.offers {
		f.withdraw(seat)
	}
}

func (f *Follower) withdraw(seat int) {
	if unused := f.offers[seat].Swap(nil); unused != nil {
		unused.Discard()
	}
}

// due returns a seat's assignment if it may be out of date, and the edition that it should have.
func (f *Follower) due(seat int) (*seats.Assignment, Edition) {
	present := f.table.Assigned(seat)
	if present == nil {
		return nil, Edition{}
	}
	edition := f.policy.Edition(present)
	if edition == (Edition{}) {
		return nil, edition
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	last := &f.checked[seat]
	retry := !last.retryAt.IsZero() && !time.Now().Before(last.retryAt)
	if f.closed || last.present == present && last.edition == edition && !retry {
		return nil, edition
	}
	return present, edition
}

// update brings the seats that ask for a name to an edition, in one change, so that they go on sharing an instance.
func (f *Follower) update(name string, edition Edition, tried verdicts) {
	var group []*seats.Assignment
	for seat := range f.offers {
		if present := f.table.Assigned(seat); present != nil && present.Source.Name == name &&
			f.policy.Edition(present) == edition {
			group = append(group, present)
			f.withdraw(seat)
		}
	}
	if group == nil {
		return
	}
	change, err := f.prepare(group, tried)
	first := group[0]
	if f.policy.Edition(first) != edition || !f.conclude(group, edition, change, err) {
		if change != nil {
			change.Discard()
		}
	} else if change == nil { // otherwise the next look tells, once the loop has installed it
		f.policy.Updated(first.Seat, edition, err)
	}
}

// prepare returns no change if the seats have what they would get now.
func (f *Follower) prepare(group []*seats.Assignment, tried verdicts) (*seats.Change, error) {
	var fresh []seats.Assignment
	for _, old := range group {
		a, err := f.policy.Load(old.Seat, old.Source, old.TeamSize)
		if err != nil {
			Free(fresh)
			return nil, err
		}
		if a.Label == old.Label && a.Module.Version() == old.Module.Version() &&
			maps.Equal(a.Spec.Options, old.Spec.Options) {
			_ = a.Module.Close()
			continue
		}
		a.Reloads = old // so a player keeps the seat, and a swap that comes first wins
		fresh = append(fresh, a)
	}
	if fresh == nil {
		return nil, nil
	}
	return tried.prepare(fresh)
}

// conclude records a look, and offers the loop its change, if it has one. It reports false once the table is closed.
func (f *Follower) conclude(group []*seats.Assignment, edition Edition, change *seats.Change, err error) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return false
	}
	look, last := check{edition: edition}, f.checked[group[0].Seat]
	if last.edition != edition {
		last.wait = 0
	}
	if err != nil && last.wait == 0 {
		f.log.Warn("the new version did not load; the old version plays on", "brain", group[0].Label, "cause", err)
	}
	// A file that fails its trial waits for its next change. A version that a policy chose has passed one before.
	if err != nil && (edition.Choice != 0 || !errors.Is(err, seats.ErrTrial)) {
		look.wait = min(max(2*last.wait, firstRetry), longestRetry)
		look.retryAt = time.Now().Add(look.wait)
	}
	for _, present := range group {
		look.present = present
		f.checked[present.Seat] = look
	}
	return change == nil || f.offers[group[0].Seat].CompareAndSwap(nil, change)
}

// verdicts has the outcome of each trial that has been made, by version and specs.
type verdicts map[string]error

// prepare is seats.Prepare, with one trial for all the tables that load the same.
func (v verdicts) prepare(assignments []seats.Assignment) (*seats.Change, error) {
	var parts []string
	for _, a := range assignments {
		parts = append(parts, a.Module.Version()+" "+a.Spec.String())
	}
	slices.Sort(parts)
	key := strings.Join(slices.Compact(parts), "\n")
	verdict, known := v[key]
	if verdict != nil {
		Free(assignments)
		return nil, verdict
	}
	for i := range assignments {
		assignments[i].Tried = known
	}
	change, err := seats.Prepare(assignments...)
	if err == nil || errors.Is(err, seats.ErrTrial) { // any other failure is not the plugin's own
		v[key] = err
	}
	return change, err
}
