package reload

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dugout-bots/dugout/runtime/seats"
)

// verdictLife covers every match that reloads after one write of a file.
const verdictLife = 10 * time.Second

// Trials lets the matches that reload one version of a plugin share one trial of it.
// The zero value is ready, and it is safe for concurrent use.
type Trials struct {
	mu       sync.Mutex
	verdicts map[string]*verdict // by version and specs
}

type verdict struct {
	reached chan struct{}
	err     error
	expires time.Time // zero until it is reached; guarded by Trials.mu
}

// prepare sets swap.change, or frees the swap. The first caller for a version makes the trial, and the others wait for it.
func (t *Trials) prepare(ctx context.Context, swap *swap) (err error) {
	if t == nil {
		t = new(Trials)
	}
	v, first := t.verdictOn(swap.assignments)
	if first {
		swap.change, err = seats.Prepare(swap.assignments...)
		t.reach(v, err)
		return err
	}
	select {
	case <-v.reached:
		err = v.err
	case <-ctx.Done():
		err = errClosed
	}
	if err != nil {
		swap.closeModules()
		return err
	}
	for i := range swap.assignments {
		swap.assignments[i].Tried = true
	}
	swap.change, err = seats.Prepare(swap.assignments...)
	return err
}

func (t *Trials) verdictOn(assignments []seats.Assignment) (v *verdict, first bool) {
	var parts []string
	for _, a := range assignments {
		parts = append(parts, a.Module.Version()+" "+a.Spec.String())
	}
	slices.Sort(parts)
	key := strings.Join(slices.Compact(parts), "\n")

	t.mu.Lock()
	defer t.mu.Unlock()
	for other, v := range t.verdicts {
		if !v.expires.IsZero() && !time.Now().Before(v.expires) {
			delete(t.verdicts, other)
		}
	}
	if known := t.verdicts[key]; known != nil {
		return known, false
	}
	if t.verdicts == nil {
		t.verdicts = map[string]*verdict{}
	}
	t.verdicts[key] = &verdict{reached: make(chan struct{})}
	return t.verdicts[key], true
}

// reach forgets at once a failure that is not the plugin's own, so that a retry tries again.
func (t *Trials) reach(v *verdict, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	v.err, v.expires = err, time.Now()
	if err == nil || errors.Is(err, seats.ErrTrial) {
		v.expires = v.expires.Add(verdictLife)
	}
	close(v.reached)
}
