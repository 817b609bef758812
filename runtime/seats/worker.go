package seats

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// question is one decision. While it is in a batch, its call is the brain's alone.
type question struct {
	call     brain.Call
	seat     *seat // nil once nobody waits for it
	dueTick  int64
	answered bool
}

// worker runs one instance, a batch at a time.
type worker struct {
	instance           brain.Instance
	queued, sent, free []*question
	calls              []*brain.Call
	sentAt             time.Time // of the last batch, in real time
	// giveUpTick is when the batch in flight becomes a fault. It is never until the batch has made an answer late.
	giveUpTick int64
	// In real time a goroutine takes each batch from start and reports on done.
	start chan struct{}
	done  chan error
}

const never = math.MaxInt64

func (t *Table) newWorker(g *faultGroup, instance brain.Instance) *worker {
	w := &worker{instance: instance, giveUpTick: never}
	if !t.headless() {
		w.start, w.done = make(chan struct{}, 1), make(chan error, 1)
		g.busy.Go(func() {
			for range w.start {
				w.done <- w.decide()
			}
			_ = instance.Close()
		})
	}
	return w
}

// stop frees the instance, once any call in flight has ended.
func (w *worker) stop() {
	if w.start != nil {
		close(w.start)
	} else {
		_ = w.instance.Close()
	}
}

func (w *worker) giveUpBy(tick int64) { w.giveUpTick = min(w.giveUpTick, tick) }

func (w *worker) decide() error { return decide(w.instance, w.calls) }

var errNotFinite = errors.New("the brain answered with NaN or infinity")

func decide(instance brain.Instance, calls []*brain.Call) error {
	if err := instance.Decide(calls); err != nil {
		return err
	}
	for _, call := range calls {
		for _, x := range call.Controls.Array() {
			if !game.IsFinite(x) {
				return errNotFinite
			}
		}
	}
	return nil
}

func (w *worker) newQuestion() *question {
	var q *question
	if last := len(w.free) - 1; last >= 0 {
		q, w.free = w.free[last], w.free[:last]
	} else {
		q = new(question)
	}
	q.answered = false
	w.queued = append(w.queued, q)
	return q
}

// release takes back a question, at once unless the brain has it.
func (w *worker) release(q *question) {
	q.seat = nil
	if i := slices.Index(w.queued, q); i >= 0 {
		w.queued = slices.Delete(w.queued, i, i+1)
	} else if !q.answered {
		return
	}
	w.free = append(w.free, q)
}

// dispatch starts the queued questions, if the instance is free.
func (t *Table) dispatch(g *faultGroup) {
	t.collect(g)
	w := g.worker
	if w == nil || len(w.sent) > 0 || len(w.queued) == 0 {
		return
	}
	w.sent, w.queued, w.calls = w.queued, w.sent, w.calls[:0]
	for _, q := range w.sent {
		w.calls = append(w.calls, &q.call)
	}
	if t.headless() {
		t.finish(g, w.decide())
	} else {
		w.sentAt = time.Now()
		w.start <- struct{}{}
	}
}

// collect takes in a batch that has ended.
func (t *Table) collect(g *faultGroup) {
	if g.worker != nil && len(g.worker.sent) > 0 {
		select {
		case err := <-g.worker.done:
			t.finish(g, err)
		default:
		}
	}
}

func (t *Table) finish(g *faultGroup, err error) {
	if err != nil {
		t.fault(g, err)
		return
	}
	w := g.worker
	for _, q := range w.sent {
		q.answered = true
		if q.seat == nil {
			w.free = append(w.free, q)
		}
	}
	w.sent, w.giveUpTick = w.sent[:0], never
}

// await returns when the question is answered, its group has failed, or the limit
// has passed. Headless, nothing is sent until an answer is needed, which makes the
// batches as large as the delay allows.
func (t *Table) await(g *faultGroup, q *question, limit time.Duration) (waited time.Duration) {
	t.collect(g)
	for !q.answered {
		t.dispatch(g)
		if g.worker == nil || q.answered || waited >= limit {
			break
		}
		if t.timer == nil {
			t.timer = time.NewTimer(limit)
		}
		began := time.Now()
		t.timer.Reset(limit - waited)
		select {
		case err := <-g.worker.done:
			t.finish(g, err)
		case <-t.timer.C:
			t.collect(g) // after a stall both are ready
		}
		t.timer.Stop()
		waited += time.Since(began)
	}
	return waited
}
