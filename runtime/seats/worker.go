package seats

import (
	"errors"
	"slices"
	"time"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// job is one decision. While it is in a batch, its call is the brain's alone.
type job struct {
	call     brain.Call
	seat     *seat // nil once nobody waits for it
	due      int64
	answered bool
}

// worker runs one instance, a batch at a time.
type worker struct {
	instance           brain.Instance
	queued, sent, free []*job
	calls              []*brain.Call
	// In real time a goroutine takes each batch from start and reports on done.
	start chan struct{}
	done  chan error
}

func (t *Table) newWorker(c *crew, instance brain.Instance) *worker {
	w := &worker{instance: instance}
	if !t.headless() {
		w.start, w.done = make(chan struct{}, 1), make(chan error, 1)
		c.busy.Go(func() {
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

func (w *worker) newJob() *job {
	var j *job
	if last := len(w.free) - 1; last >= 0 {
		j, w.free = w.free[last], w.free[:last]
	} else {
		j = new(job)
	}
	j.answered = false
	w.queued = append(w.queued, j)
	return j
}

// release takes back a job, at once unless the brain has it.
func (w *worker) release(j *job) {
	j.seat = nil
	if i := slices.Index(w.queued, j); i >= 0 {
		w.queued = slices.Delete(w.queued, i, i+1)
	} else if !j.answered {
		return
	}
	w.free = append(w.free, j)
}

// dispatch starts the queued jobs, if the instance is free.
func (t *Table) dispatch(c *crew) {
	if t.collect(c); c.worker == nil || len(c.worker.sent) > 0 || len(c.worker.queued) == 0 {
		return
	}
	w := c.worker
	w.sent, w.queued, w.calls = w.queued, w.sent, w.calls[:0]
	for _, j := range w.sent {
		w.calls = append(w.calls, &j.call)
	}
	if t.headless() {
		t.finish(c, w.decide())
	} else {
		w.start <- struct{}{}
	}
}

// collect takes in a batch that has ended.
func (t *Table) collect(c *crew) {
	if c.worker != nil && len(c.worker.sent) > 0 {
		select {
		case err := <-c.worker.done:
			t.finish(c, err)
		default:
		}
	}
}

func (t *Table) finish(c *crew, err error) {
	if err != nil {
		t.fault(c, err)
		return
	}
	w := c.worker
	for _, j := range w.sent {
		if j.answered = true; j.seat == nil {
			w.free = append(w.free, j)
		}
	}
	w.sent = w.sent[:0]
}

// await returns when the job is answered, its crew has failed, or the frame's
// patience is spent. Headless, nothing is sent until an answer is needed, which
// makes the batches as large as the delay allows.
func (t *Table) await(c *crew, j *job) {
	if t.collect(c); j.answered {
		return
	}
	for t.dispatch(c); c.worker != nil && !j.answered && t.patienceLeft > 0; {
		if t.timer == nil {
			t.timer = time.NewTimer(t.patienceLeft)
		}
		began := time.Now()
		t.timer.Reset(t.patienceLeft)
		select {
		case err := <-c.worker.done:
			t.finish(c, err)
		case <-t.timer.C:
			t.collect(c) // after a stall both are ready
		}
		t.timer.Stop()
		if t.patienceLeft -= time.Since(began); !j.answered {
			t.dispatch(c)
		}
	}
}
