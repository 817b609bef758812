package brain

import (
	"cmp"
	"time"

	"github.com/dugout-bots/dugout/runtime/game"
)

// Job is a call of Instance.Decide, and its result.
type Job struct {
	Instance Instance
	Calls    []*Call
	Err      error // in this process, the Fault of one of the calls, if any has one
}

// Batch does jobs together, so that Batchable brains in this process share their
// passes. The zero value is ready for use, by one goroutine at a time.
type Batch struct {
	prepared []prepared
	passes   []Pass

	began   time.Time // zero while the clock is stopped
	elapsed time.Duration
}

// prepared is a decision between Prepare and Conclude.
type prepared struct {
	job     *Job
	call    *Call
	brain   Batchable
	plain   Brain // the same, since converting it is a type assertion
	pass    Pass
	batcher Batcher // nil once the pass has run
}

// CanBatch reports whether a Batch would share all of the instance's decisions, so that none can block it.
func CanBatch(instance Instance) bool {
	local, ok := instance.(*localInstance)
	if !ok {
		return false
	}
	for seat, b := range local.brains {
		if b != nil && local.batchers[seat] == nil {
			return false
		}
	}
	return true
}

// Decide does the jobs, each for a different instance. Every answer is what it
// would be alone. In this process, a panic or an error fails only the calls of the
// seat that caused it: see Call.Fault.
func (b *Batch) Decide(jobs ...*Job) {
	for _, job := range jobs {
		if local, ok := job.Instance.(*localInstance); ok {
			job.Err = nil
			b.start(job, local)
		} else {
			job.Err, b.began = job.Instance.Decide(job.Calls), time.Time{}
		}
	}
	b.finish()
}

// start prepares the job's decisions, and makes at once those that have no pass to share.
func (b *Batch) start(job *Job, local *localInstance) {
	var asked game.SeatSet
	var latest [game.MaxCars]*Call
	for _, call := range job.Calls {
		seat := call.Observation.Seat
		call.Fault = local.checkSeat(seat)
		if call.Fault == nil {
			if asked.Has(seat) { // a brain holds one decision at a time
				b.finish()
				asked = 0
			}
			if latest[seat] != nil { // and one that has failed is not asked again
				call.Fault = latest[seat].Fault
			}
			asked, latest[seat] = asked.With(seat), call
		}
		if call.Fault == nil {
			b.startCall(job, local, call)
		}
		job.Err = cmp.Or(job.Err, call.Fault)
	}
}

func (b *Batch) startCall(job *Job, local *localInstance, call *Call) {
	defer catchPanic(&call.Fault)
	seat := call.Observation.Seat
	brain, batcher := local.brains[seat], local.batchers[seat]
	restore(brain, call)
	if batcher != nil {
		b.prepare(prepared{job: job, call: call, brain: local.batchables[seat], plain: brain, batcher: batcher})
		return
	}
	b.began = time.Time{}
	local.decideAlone(brain, call)
	call.Fault = report(brain, call)
}

func (b *Batch) prepare(p prepared) {
	b.keepTime()
	p.call.Observation.Stopwatch, p.call.Cost = nil, Cost{Start: b.began.Add(b.elapsed)}
	p.pass = p.brain.Prepare(&p.call.Observation)
	b.prepared, p.call.Cost.Observe = append(b.prepared, p), b.lap()
}

// finish runs the prepared passes and concludes their decisions.
func (b *Batch) finish() {
	for i := range b.prepared {
		b.keepTime()
		p := &b.prepared[i]
		if p.batcher != nil {
			b.infer(p.batcher, b.prepared[i:])
		}
		if p.call.Fault == nil {
			b.conclude(p)
		}
		if p.call.Fault != nil {
			p.job.Err = cmp.Or(p.job.Err, p.call.Fault)
		}
	}
	clear(b.prepared)
	b.prepared, b.began = b.prepared[:0], time.Time{}
}

// infer runs the passes that are the batcher's, and shares out the time. If that
// fails it runs each alone, which shows whose fault it was.
func (b *Batch) infer(batcher Batcher, among []prepared) {
	b.passes = b.passes[:0]
	for i := range among {
		if among[i].batcher == batcher {
			b.passes = append(b.passes, among[i].pass)
		}
	}
	failed := inferBatch(batcher, b.passes) != nil
	share, next := b.lap()/time.Duration(len(b.passes)), 0
	for i := range among {
		p := &among[i]
		if p.batcher != batcher {
			continue
		}
		if failed {
			p.call.Fault = inferBatch(batcher, b.passes[next:next+1])
		}
		p.batcher, p.call.Cost.Infer = nil, share
		next++
	}
	clear(b.passes)
}

func inferBatch(batcher Batcher, passes []Pass) (err error) {
	defer catchPanic(&err)
	return batcher.InferBatch(passes)
}

func (b *Batch) conclude(p *prepared) {
	defer catchPanic(&p.call.Fault)
	p.call.Controls = p.brain.Conclude(&p.call.Observation)
	p.call.Cost.Choose = b.lap()
	p.call.Fault = report(p.plain, p.call)
}

// keepTime starts the clock, unless it is running.
func (b *Batch) keepTime() {
	if b.began.IsZero() {
		b.began, b.elapsed = time.Now(), 0
	}
}

func (b *Batch) lap() time.Duration {
	before := b.elapsed
	b.elapsed = time.Since(b.began)
	return b.elapsed - before
}
