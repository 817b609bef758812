package lobby

import "sync"

// rota gives each lobby that a beat has woken its turn, one after another, on as few
// goroutines as there are free cores. A goroutine for each lobby would cost a wake-up
// and a cold stack in every frame.
//
// While lobbies are queued, one spare goroutine is always ready to run. So when a
// frame waits, for whatever reason, Go gives its core to the spare, which carries
// on with the queue and starts the next spare.
type rota struct {
	running *sync.WaitGroup
	run     func() // made once, so that starting a goroutine allocates nothing

	mu       sync.Mutex
	queue    []*Lobby // from head on
	head     int
	hasSpare bool
}

func (r *rota) init(running *sync.WaitGroup) { r.running, r.run = running, r.takeTurns }

// add queues lobbies, none of which is queued or in its turn.
func (r *rota) add(lobbies ...*Lobby) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.head > len(r.queue)/2 {
		kept := copy(r.queue, r.queue[r.head:])
		clear(r.queue[kept:])
		r.queue, r.head = r.queue[:kept], 0
	}
	r.queue = append(r.queue, lobbies...)
	r.keepSpare()
}

// keepSpare needs r.mu.
func (r *rota) keepSpare() {
	if !r.hasSpare && r.head < len(r.queue) {
		r.hasSpare = true
		r.running.Add(1)
		go r.run()
	}
}

// next returns nil when the queue is empty.
func (r *rota) next(wasSpare bool) (l *Lobby) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if wasSpare {
		r.hasSpare = false
	}
	if r.head < len(r.queue) {
		l, r.queue[r.head] = r.queue[r.head], nil
		r.head++
		r.keepSpare()
	}
	if r.head < len(r.queue) {
		r.queue[r.head].prefetchParts()
	}
	if r.head+1 < len(r.queue) {
		r.queue[r.head+1].prefetchOwn()
	}
	return l
}

func (r *rota) takeTurns() {
	defer r.running.Done()
	for l := r.next(true); l != nil; l = r.next(false) {
		beats := l.beats.Load()
		l.catchUp(l.hub.clock.lastBeat())
		l.missedBeats.Store(0)
		beatsSince := l.beats.Add(-beats)
		if beatsSince > 0 {
			r.add(l)
		}
	}
}
