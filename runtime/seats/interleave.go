package seats

import (
	"iter"

	"github.com/dugout-bots/dugout/runtime/brain"
)

// maxInterleaved matches gain as much as 16 do, and less play is lost when a run stops early.
const maxInterleaved = 4

// Interleave calls play again and again, until it reports that no match is left.
// Each call plays one headless match, whose table takes the Gatherer that it is given.
//
// While a match waits for its networks, Interleave goes on with others, and then makes
// all their decisions together. Only one runs at a time, and each plays as it would alone.
// Once it has begun fairShare of them, it begins another only when it has nothing
// else to do, which leaves the rest to the callers on other cores.
func Interleave(fairShare int, play func(*Gatherer) (more bool)) {
	var (
		batch   brain.Batch
		waiting []func() (*brain.Job, bool) // each resumes a match, until it next waits
		jobs    []*brain.Job
		calls   int
	)
	advance := func(resume func() (*brain.Job, bool)) {
		job, waits := resume()
		if waits {
			waiting, jobs, calls = append(waiting, resume), append(jobs, job), calls+len(job.Calls)
		}
	}
	more := true
	match := func(yield func(*brain.Job) bool) {
		played := play(&Gatherer{yield: yield})
		more = more && played
	}
	for begun := 0; more || len(waiting) > 0; {
		for more && (len(waiting) == 0 || begun < fairShare && len(waiting) < maxInterleaved && calls < gatheredCalls) {
			resume, _ := iter.Pull(match) // every match is run to its end, so none needs stopping
			begun++
			advance(resume)
		}
		batch.Decide(jobs...)
		answered := waiting
		waiting, jobs, calls = waiting[:0], jobs[:0], 0
		for _, resume := range answered {
			advance(resume)
		}
	}
}
