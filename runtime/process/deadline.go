package process

import (
	"sync"
	"time"
)

// deadlineSteps is the number of short waits that make up a deadline.
const deadlineSteps = 16

// deadline calls expire when a limit has passed. It waits in steps, so a pause of the host,
// however long, uses up only one, and the plugin is not blamed for it.
type deadline struct {
	step   time.Duration
	expire func()

	mu        sync.Mutex
	timer     *time.Timer
	stepsLeft int // 0 while it is stopped
}

func newDeadline(limit time.Duration, expire func()) *deadline {
	return &deadline{step: limit / deadlineSteps, expire: expire}
}

func (d *deadline) start() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stepsLeft = deadlineSteps
	if d.timer == nil {
		d.timer = time.AfterFunc(d.step, d.advance)
	} else {
		d.timer.Reset(d.step)
	}
}

func (d *deadline) stop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stepsLeft = 0
	d.timer.Stop()
}

func (d *deadline) advance() {
	d.mu.Lock()
	expired := d.stepsLeft == 1
	d.stepsLeft = max(d.stepsLeft-1, 0)
	if d.stepsLeft > 0 {
		d.timer.Reset(d.step)
	}
	d.mu.Unlock()
	if expired {
		d.expire()
	}
}
