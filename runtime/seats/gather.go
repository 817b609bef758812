package seats

import (
	"runtime"
	"sync"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/simd"
)

// gatheredCalls is how many decisions are made together. More gain little, and
// frames wait longer for the core.
const gatheredCalls = 18

// Gatherer makes the real-time decisions of many tables together, where their
// brains are brain.Batchable: a network's weights are then read once for all.
// It takes whatever has been asked by the time a core is free, and never waits
// for more. The zero value is ready for use, and while idle it has no goroutine.
//
// Headless tables ignore it, unless it comes from Interleave.
type Gatherer struct {
	yield func(*brain.Job) bool // set by Interleave; it returns when the job is done

	mu                       sync.Mutex
	established, onProbation jobQueue
	calls                    int // in the queues
	running                  int // deciders, of which there are at most cores
	cores                    int
	idle                     []*decider
}

// decider is the memory of one of a Gatherer's goroutines.
type decider struct {
	run     func() // made once, so that starting it allocates nothing
	batch   brain.Batch
	workers []*worker
	jobs    []*brain.Job
}

// submit queues the worker's job, whose result will be on its done channel.
func (g *Gatherer) submit(w *worker, established bool) {
	w.inFlight.Add(1)
	g.mu.Lock()
	defer g.mu.Unlock()
	if established {
		g.established.push(w)
	} else {
		g.onProbation.push(w)
	}
	g.calls += len(w.job.Calls)
	if g.running == 0 {
		g.cores = runtime.GOMAXPROCS(0)
	}
	if g.calls > g.running*gatheredCalls && g.running < g.cores {
		g.running++
		go g.idleDecider().run()
	}
}

func (g *Gatherer) idleDecider() *decider {
	if last := len(g.idle) - 1; last >= 0 {
		d := g.idle[last]
		g.idle = g.idle[:last]
		return d
	}
	d := new(decider)
	d.run = func() { g.drain(d) }
	return d
}

func (g *Gatherer) drain(d *decider) {
	// Frames that are due go first, and bring more to decide. Yielding after every
	// batch would hand a whole time slice to any goroutine that never does.
	runtime.Gosched()
	for {
		took := g.takeOrRetire(d)
		if !took {
			return
		}
		d.jobs = d.jobs[:0]
		for _, w := range d.workers {
			d.jobs = append(d.jobs, &w.job)
			for _, call := range w.job.Calls {
				simd.Prefetch(call)
			}
		}
		d.batch.Decide(d.jobs...)
		for _, w := range d.workers {
			w.done <- w.verdict()
			w.inFlight.Done()
		}
		clear(d.workers)
		clear(d.jobs)
	}
}

// takeOrRetire gives the decider a batch. If there are none, its goroutine must end.
func (g *Gatherer) takeOrRetire(d *decider) (took bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	var calls int
	d.workers, calls = g.established.appendBatch(d.workers[:0])
	if len(d.workers) == 0 {
		d.workers, calls = g.onProbation.appendBatch(d.workers)
	}
	g.calls -= calls
	if len(d.workers) == 0 {
		g.running, g.idle = g.running-1, append(g.idle, d)
	}
	return len(d.workers) > 0
}
