package seats

import (
	"unique"

	"github.com/dugout-bots/dugout/runtime/game"
)

// probationTicks is how long a new table's brains must all play, and answer on time, before it is established.
const probationTicks = 5 * game.TickHz

// probation keeps a burst of new tables from slowing those that were running: what
// they cost is not known when they open, so a Gatherer serves them last until they
// have shown that they fit.
type probation struct{ soundTicks int }

func (p *probation) passed() bool { return p.soundTicks >= probationTicks }

func (p *probation) count(state *game.State) {
	if !p.passed() && state.Phase.Live() {
		p.soundTicks++
	}
}

func (p *probation) restart() {
	if !p.passed() {
		p.soundTicks = 0
	}
}

// queuedJob repeats what a search needs of its worker, which will have left the cache.
type queuedJob struct {
	worker  *worker // nil once it is taken
	network unique.Handle[string]
	calls   int
}

// jobQueue is the workers whose jobs wait for a Gatherer.
type jobQueue struct {
	jobs []queuedJob // from head on, oldest first
	head int
}

func (q *jobQueue) push(w *worker) {
	if q.head > len(q.jobs)/2 {
		kept := copy(q.jobs, q.jobs[q.head:])
		clear(q.jobs[kept:])
		q.jobs, q.head = q.jobs[:kept], 0
	}
	q.jobs = append(q.jobs, queuedJob{w, w.network, len(w.job.Calls)})
}

// appendBatch takes the oldest job, and the next ones for the same network, up to gatheredCalls.
func (q *jobQueue) appendBatch(batch []*worker) (_ []*worker, calls int) {
	if q.head == len(q.jobs) {
		return batch, 0
	}
	network := q.jobs[q.head].network
	for i := q.head; i < len(q.jobs) && calls < gatheredCalls; i++ {
		job := &q.jobs[i]
		if job.worker == nil || job.network != network {
			continue
		}
		if calls > 0 && calls+job.calls > gatheredCalls {
			break
		}
		batch, calls, job.worker = append(batch, job.worker), calls+job.calls, nil
	}
	for q.head < len(q.jobs) && q.jobs[q.head].worker == nil {
		q.head++
	}
	return batch, calls
}
