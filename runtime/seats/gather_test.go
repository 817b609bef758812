package seats_test

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

// echo is a network that copies its input, and panics at a negative one.
type echo struct{ passes, batches atomic.Int64 }

func (e *echo) InferBatch(passes []brain.Pass) error {
	e.batches.Add(1)
	e.passes.Add(int64(len(passes)))
	for _, pass := range passes {
		if pass.Input[0] < 0 {
			panic("a negative input")
		}
		copy(pass.Output, pass.Input)
	}
	return nil
}

// echoed is stamp by way of a network, to which it gives a bad input at badTick.
type echoed struct {
	script
	network       *echo
	badTick       int64
	input, output [1]float32
}

func (e *echoed) Batcher() brain.Batcher { return e.network }

func (e *echoed) Prepare(obs *brain.Observation) brain.Pass {
	e.input[0] = stamp(obs, 0).Steer
	if obs.State.Tick == e.badTick {
		e.input[0] = -1
	}
	return brain.Pass{Input: e.input[:], Output: e.output[:]}
}

func (e *echoed) Conclude(*brain.Observation) game.Controls {
	return game.Controls{Throttle: 1, Steer: e.output[0]}
}

func (e *echo) factory(badTick int64) brain.Factory {
	return func(brain.Setup) (brain.Brain, error) {
		return &echoed{script: script{info: brain.Info{Name: "script", EveryTicks: 8, DelayTicks: 7}}, network: e, badTick: badTick}, nil
	}
}

// gatheredRigs returns a table of one seat for each brain. They share a gatherer, and do not sleep.
func gatheredRigs(t *testing.T, brains ...brain.Factory) (rigs []*rig) {
	config := seats.Config{
		Patience: time.Millisecond, Gatherer: new(seats.Gatherer),
		Fallback: factory(0, func(*brain.Observation, int) game.Controls { return fallbackControls }),
	}
	for _, made := range brains {
		r := &rig{state: game.State{CarCount: 1}, Table: seats.New(config)}
		kit.OK(t, r.Seat(assign(0, "v1", made)))
		t.Cleanup(r.Close)
		rigs = append(rigs, r)
	}
	return rigs
}

func TestTablesDecideTogetherAndFailAlone(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that every table's frame comes before the decisions
	synctest.Test(t, func(t *testing.T) {
		const sound = 40
		network := new(echo)
		hanging := factory(0, func(obs *brain.Observation, n int) game.Controls {
			if obs.State.Tick == 40 {
				time.Sleep(time.Second)
			}
			return stamp(obs, n)
		})
		brains := []brain.Factory{hanging, network.factory(80)}
		for range sound {
			brains = append(brains, network.factory(-1))
		}
		rigs := gatheredRigs(t, brains...)
		for tick := range 160 {
			for i, r := range rigs {
				if got := r.tick(); i >= 2 && tick >= 7 {
					kit.Equal(t, fmt.Sprint("the observation in force at tick ", tick), int(got.Steer*1024), (tick-7)/8*8)
				}
			}
			time.Sleep(time.Second / game.TickHz)
		}
		for i, r := range rigs {
			kit.Equal(t, fmt.Sprint("whether table ", i, " had a fault"), r.Status(0).Faults > 0, i < 2)
		}
		kit.Within(t, "the mean batch", network.passes.Load()/network.batches.Load(), 5, 18)
	})
}

func TestALoneTableWaitsForNoCompany(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := new(echo)
		r := gatheredRigs(t, network.factory(-1))[0]
		before := network.passes.Load()
		r.tick()
		r.tick()
		synctest.Wait()
		kit.Equal(t, "passes, before any time has gone by", network.passes.Load()-before, 1)
	})
}
