package seats

import (
	"errors"
	"slices"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

var (
	errNotFinite = errors.New("the brain answered with NaN or infinity")
	// errSomeSeats says that the calls with a Fault failed, and that the other answers count.
	errSomeSeats = errors.New("some seats failed")
)

// firstFault returns the error of a batch of calls, or else that of its answers.
func firstFault(err error, calls []*brain.Call) error {
	if err != nil {
		return err
	}
	if slices.ContainsFunc(calls, notFinite) {
		return errNotFinite
	}
	return nil
}

func notFinite(call *brain.Call) bool {
	for _, x := range call.Controls.Array() {
		if !game.IsFinite(x) {
			return true
		}
	}
	return false
}

// verdict judges the job that has just ended. Brains in this process fail one by
// one. A plugin's share its memory, so none is trusted after one has failed.
func (w *worker) verdict() error {
	err, calls := firstFault(w.job.Err, w.job.Calls), w.job.Calls
	if err == nil || !w.inProcess {
		return err
	}
	if w.job.Err != nil && !slices.ContainsFunc(calls, func(call *brain.Call) bool { return call.Fault != nil }) {
		return err
	}
	for _, call := range calls {
		if call.Fault == nil && notFinite(call) {
			call.Fault = errNotFinite
		}
	}
	return errSomeSeats
}

// faultSeats gives the fallback the seats whose questions failed. Each leaves the
// group, and restarts in an instance of its own.
func (t *Table) faultSeats(g *faultGroup, answered []*question) {
	for _, q := range answered {
		b := q.binding
		if q.call.Fault == nil || g.worker == nil || !slices.Contains(g.bindings, b) {
			continue
		}
		if len(g.bindings) > 1 {
			t.separate(b)
		}
		t.fault(b.group, q.call.Fault)
	}
}

// separate moves a binding to a new group, which is down.
func (t *Table) separate(b *binding) {
	if s := &t.seats[b.assignment.Seat]; s.active == b {
		s.dropQuestions()
	}
	g := b.group
	last := len(g.modules) - 1 // never the first handle, which has the instance open
	b.group = &faultGroup{modules: []brain.Module{g.modules[last]}, bindings: []*binding{b}, backOffTicks: g.backOffTicks, startTick: g.startTick}
	g.modules, g.bindings = g.modules[:last], slices.DeleteFunc(g.bindings, func(other *binding) bool { return other == b })
	t.groups = append(t.groups, b.group)
}
