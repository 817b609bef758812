package lobby

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/dugout-bots/dugout/host/internal/cputime"
	"github.com/dugout-bots/dugout/host/match"
	"github.com/dugout-bots/dugout/runtime/seats"
)

const (
	// A new lobby is refused once the others use this share of the cores.
	fullLoad = 0.85
	// assumedCores stands for a lobby's load until that has been measured.
	assumedCores = 0.004
	// warmUpFrames cover the first countdown, in which brains rest.
	warmUpFrames = 4 * match.FrameHz
)

// coresInUse is what the lobbies cost. Two figures each overstate it, so it takes the
// lower: their frames and decisions also count time spent waiting, as for a GPU, and
// the process's CPU also counts passing work, such as a compile. The caller holds h.mu.
func (h *Hub) coresInUse() float64 {
	busy, unmeasured := h.cpu.admitted.cores(), len(h.opening)
	for _, l := range h.lobbies {
		if cores := l.costs.busy.cores(); cores > 0 {
			busy += cores
		} else {
			unmeasured++
		}
	}
	return min(busy, h.cpu.used.cores()) + float64(unmeasured)*assumedCores
}

// movingLoad is a number of cores, averaged over the last few seconds. One goroutine adds to it, and any may read it.
type movingLoad struct{ bits atomic.Uint64 }

func (m *movingLoad) cores() float64 { return math.Float64frombits(m.bits.Load()) }

func (m *movingLoad) addSecond(cores float64) {
	m.bits.Store(math.Float64bits((3*m.cores() + cores) / 4))
}

// processCPU follows the CPU of this process and of the plugins and bots that it has started.
type processCPU struct {
	total func() time.Duration
	used  movingLoad
	// admitted is the part that the matches with an Admission take, and admittedTime theirs since the last sample.
	admitted     movingLoad
	admittedTime atomic.Int64
}

// totalCPU is replaced by tests whose clock is not the real one.
var totalCPU = cputime.WithChildren

func (p *processCPU) sampleUntil(stopped <-chan struct{}) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	before, beforeAt := p.total(), time.Now()
	for {
		select {
		case <-stopped:
			return
		case <-ticker.C:
		}
		now, nowAt := p.total(), time.Now()
		seconds := max(nowAt.Sub(beforeAt), time.Second).Seconds()
		p.used.addSecond(max(now-before, 0).Seconds() / seconds)
		p.admitted.addSecond(time.Duration(p.admittedTime.Swap(0)).Seconds() / seconds)
		before, beforeAt = now, nowAt
	}
}

// Timing is how well a lobby has kept its deadlines.
type Timing struct {
	Lateness seats.Histogram // of the start of each frame
	Dropped  int64           // frames that it fell too far behind to run
}

// frameCosts is the wall-clock time of a lobby's frames and decisions. Only busy may be read off the loop.
type frameCosts struct {
	busy     movingLoad
	timing   Timing
	frames   int
	deciding time.Duration // in this frame
	second   time.Duration // the cost of this second's frames
	recent   [2]time.Duration
}

func (c *frameCosts) count(late, took time.Duration) {
	cost := took + c.deciding
	c.timing.Lateness.Add(late)
	c.frames++
	c.deciding, c.second, c.recent[c.frames%len(c.recent)] = 0, c.second+cost, cost
	if c.frames%match.FrameHz != 0 {
		return
	}
	if c.frames > warmUpFrames {
		c.busy.addSecond(c.second.Seconds())
	}
	c.second = 0
}
