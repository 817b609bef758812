package process

import (
	"runtime"
	"sync"
	"time"
)

const (
	// turnPatience is the longest that one lobby's decisions wait for another's.
	turnPatience = 3 * time.Millisecond
	maxThreads   = 16
)

// turns is on the plugin's side. It runs quick decisions one at a time on one thread, and
// lets the others go on beside a slow one.
type turns struct {
	taken   chan struct{}
	growing sync.Mutex
}

func newTurns() *turns { return &turns{taken: make(chan struct{}, 1)} }

// take reports whether the caller got the turn, and must give it back. Either way, it may decide.
func (t *turns) take() bool {
	select {
	case t.taken <- struct{}{}:
		return true
	default:
	}
	select {
	case t.taken <- struct{}{}:
		return true
	case <-time.After(turnPatience):
		t.addThread()
		return false
	}
}

func (t *turns) giveBack() { <-t.taken }

// addThread keeps a decision that computes for long from holding the only thread.
func (t *turns) addThread() {
	t.growing.Lock()
	defer t.growing.Unlock()
	if threads := runtime.GOMAXPROCS(0); threads < maxThreads {
		runtime.GOMAXPROCS(threads + 1)
	}
}
