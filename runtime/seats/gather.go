package seats

import (
	"runtime"
	"sync"

	"github.com/dugout-bots/dugout/runtime/brain"
)

// gatheredCalls is how many decisions are made together. More gain little, and
// frames wait longer for the core.
const gatheredCalls = 18

// Gatherer makes the real-time decisions of many tables together, where their
// brains are brain.Batchable: a network's weights are then read once for all.
// It takes whatever has been asked by the time a core is free, and never waits
// for more. The zero value is ready for use, and while idle it has no goroutine.
type Gatherer struct {
	mu      sync.Mutex
	queue   []*worker // from head on, oldest first
	head    int
	calls   int // in the queue
	running int // deciders, of which there are at most cores
	cores   int
	idle    []*decider
}

// decider is the memory of one of a Gatherer's goroutines.
type decider struct {
	run     func() // made once, so that starting it allocates nothing
	batch   brain.Batch
	workers []*worker
	jobs    []*brain.Job
}

// submit queues the worker's job, whose result will be on its done channel.
func (g *Gatherer) submit(w *worker) {
	w.inFlight.Add(1)
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.head > len(g.queue)/2 {
		kept := copy(g.queue, g.queue[g.head:])
		clear(g.queue[kept:])
		g.queue, g.head = g.queue[:kept], 0
	}
	g.queue, g.calls = append(g.queue, w), g.calls+len(w.job.Calls)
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
		d.batch.Decide(d.jobs...)
		for _, w := range d.workers {
			w.done <- firstFault(w.job.Err, w.job.Calls)
			w.inFlight.Done()
		}
		clear(d.workers)
		clear(d.jobs)
	}
}

// takeOrRetire gives the decider the oldest jobs. If there are none, its goroutine must end.
func (g *Gatherer) takeOrRetire(d *decider) (took bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	d.workers, d.jobs = d.workers[:0], d.jobs[:0]
	for calls := 0; g.head < len(g.queue); g.head++ {
		w := g.queue[g.head]
		calls += len(w.job.Calls)
		if calls > gatheredCalls && len(d.jobs) > 0 {
			break
		}
		g.queue[g.head], g.calls = nil, g.calls-len(w.job.Calls)
		d.workers, d.jobs = append(d.workers, w), append(d.jobs, &w.job)
	}
	if len(d.jobs) == 0 {
		g.running, g.idle = g.running-1, append(g.idle, d)
	}
	return len(d.jobs) > 0
}
