package seats_test

import (
	"fmt"
	"testing"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func TestInterleavedMatchesShareBatchesAndFailAlone(t *testing.T) {
	const matches, faulty, decisions = 4, 2, 100
	for fairShare, wantBatch := range map[int]int64{1: 1, matches: 3} {
		network, begun := new(echo), 0
		seats.Interleave(fairShare, func(gatherer *seats.Gatherer) bool {
			index := begun
			begun++
			if index >= matches {
				return false
			}
			r := &rig{state: game.State{CarCount: 1}, Table: seats.New(seats.Config{Gatherer: gatherer, Fallback: factory(0, stamp)})}
			defer r.Close()
			kit.OK(t, r.Seat(assign(0, "v1", network.factory(map[bool]int64{true: 80, false: -1}[index == faulty]))))
			for tick := range 8 * decisions {
				got := r.tick()
				if index != faulty && tick >= 7 {
					kit.Equal(t, fmt.Sprint("the observation in force at tick ", tick), int(got.Steer*1024), (tick-7)/8*8)
				}
			}
			kit.Equal(t, fmt.Sprint("whether match ", index, " had a fault"), r.Status(0).Faults > 0, index == faulty)
			return true
		})
		kit.Equal(t, "the mean batch, rounded down", network.passes.Load()/network.batches.Load(), wantBatch)
	}
}

func TestInterleavingAllocatesNothing(t *testing.T) {
	network, begun := new(echo), 0
	seats.Interleave(2, func(gatherer *seats.Gatherer) bool {
		begun++
		first := begun == 1
		r := &rig{state: game.State{CarCount: 1}, Table: seats.New(seats.Config{Gatherer: gatherer, Fallback: factory(0, stamp)})}
		defer r.Close()
		kit.OK(t, r.Seat(assign(0, "v1", network.factory(-1))))
		if first {
			kit.Equal(t, "allocations", testing.AllocsPerRun(3, func() { r.run(80) }), 0)
		}
		r.run(800)
		return false
	})
	kit.Equal(t, "matches", begun, 2)
}
