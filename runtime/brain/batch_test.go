package brain_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

// A decision goes wrong at the step that its tick names.
const (
	panicsInPrepare = -1 - iota
	panicsInThePass
	isRefused
	panicsInConclude
)

// multiplier is a network of one weight.
type multiplier struct {
	factor  float32
	batches int
}

func (m *multiplier) InferBatch(passes []brain.Pass) error {
	m.batches++
	for _, pass := range passes {
		switch pass.Input[0] {
		case panicsInThePass:
			panic("in the pass")
		case isRefused:
			return errors.New("bad input")
		}
		pass.Output[0] = m.factor * pass.Input[0]
	}
	return nil
}

// tickBrain steers by its network's answer to the tick.
type tickBrain struct {
	network       brain.Batcher
	input, output [1]float32
}

func (*tickBrain) Info() brain.Info                        { return brain.Info{Name: "tick", EveryTicks: 8} }
func (*tickBrain) Decide(*brain.Observation) game.Controls { return game.Controls{Steer: -1} }
func (b *tickBrain) Batcher() brain.Batcher                { return b.network }

func (b *tickBrain) Prepare(obs *brain.Observation) brain.Pass {
	if obs.State.Tick == panicsInPrepare {
		panic("in Prepare")
	}
	b.input[0] = float32(obs.State.Tick)
	return brain.Pass{Input: b.input[:], Output: b.output[:]}
}

func (b *tickBrain) Conclude(obs *brain.Observation) game.Controls {
	if obs.State.Tick == panicsInConclude {
		panic("in Conclude")
	}
	return game.Controls{Steer: b.output[0]}
}

// jobFor asks two seats, in turn, about the ticks.
func jobFor(t *testing.T, network brain.Batcher, ticks ...int64) *brain.Job {
	factory := func(brain.Setup) (brain.Brain, error) { return &tickBrain{network: network}, nil }
	job := &brain.Job{Instance: kit.Must(brain.Registry{"tick": factory}.Module("", nil).Open())(t)}
	for i, tick := range ticks {
		kit.Must(job.Instance.Attach(i%2, nil))(t)
		job.Calls = append(job.Calls, &brain.Call{Observation: brain.Observation{Seat: i % 2, State: game.State{Tick: tick}}})
	}
	return job
}

func steering(t *testing.T, jobs ...*brain.Job) string {
	var all []float32
	for _, job := range jobs {
		kit.OK(t, job.Err)
		for _, call := range job.Calls {
			all = append(all, call.Controls.Steer)
		}
	}
	return fmt.Sprint(all)
}

func TestABatchRunsEachNetworkOnce(t *testing.T) {
	double, triple := &multiplier{factor: 2}, &multiplier{factor: 3}
	jobs := []*brain.Job{jobFor(t, double, 1, 2), jobFor(t, triple, 3), jobFor(t, nil, 4), jobFor(t, double, 5)}
	var batch brain.Batch
	batch.Decide(jobs...)
	kit.Equal(t, "the answers", steering(t, jobs...), "[2 4 9 -1 10]")
	kit.Equal(t, "each network's batches", [2]int{double.batches, triple.batches}, [2]int{1, 1})
	kit.Equal(t, "which can be batched", [2]bool{brain.CanBatch(jobs[1].Instance), brain.CanBatch(jobs[2].Instance)}, [2]bool{true, false})
	kit.Equal(t, "allocations", testing.AllocsPerRun(10, func() { batch.Decide(jobs...) }), 0)
}

func TestASeatMayBeAskedTwiceInOneCall(t *testing.T) {
	network := &multiplier{factor: 2}
	job := jobFor(t, network, 1, 2, 3, 4, 5)
	job.Err = job.Instance.Decide(job.Calls)
	kit.Equal(t, "the answers", steering(t, job), "[2 4 6 8 10]")
	kit.Equal(t, "batches", network.batches, 3)
}

func TestAFaultInABatchCostsOnlyItsOwnSeat(t *testing.T) {
	var batch brain.Batch
	for tick, phrase := range map[int64]string{
		panicsInPrepare: "in Prepare", panicsInThePass: "in the pass", isRefused: "bad input", panicsInConclude: "in Conclude",
	} {
		network := &multiplier{factor: 2}
		before, faulty, after := jobFor(t, network, 1), jobFor(t, network, 2, tick, 3, 9), jobFor(t, network, 4, 5)
		batch.Decide(before, faulty, after)
		kit.Refused(t, faulty.Err, phrase)
		kit.Equal(t, "the others' answers", steering(t, before, after), "[2 8 10]")
		for i, call := range faulty.Calls {
			kit.Equal(t, fmt.Sprint("whether call ", i, " failed"), call.Fault != nil, i%2 == 1)
			kit.Equal(t, "its answer", call.Controls.Steer, [...]float32{4, 0, 6, 0}[i])
		}
	}
}
