package arena_test

import (
	"slices"
	"testing"

	"github.com/dugout-bots/dugout/host/arena"
	"github.com/dugout-bots/dugout/runtime/game"
)

func TestARememberedPathIsThatOfAFreshPredictor(t *testing.T) {
	rand, w := game.Rand(1), arena.New(nil, 1)
	predictor := arena.NewPredictor(&w)
	for turn := range 200 {
		if turn%20 == 0 {
			w.SetBall(game.Ball{Pos: game.Vec3{Z: 800}, Vel: vector(&rand, 3000), AngVel: vector(&rand, 3)})
		}
		run(&w, 0, rand.IntN(30), func(*game.State) {})
		everyTicks, got := []int{4, 4, 4, 1, 7}[rand.IntN(5)], make([]game.BallSlice, 170+rand.IntN(20))
		predictor.PredictBall(everyTicks, got)
		everyTick := make([]game.BallSlice, everyTicks*len(got))
		arena.NewPredictor(&w).PredictBall(1, everyTick)
		for i := range got {
			everyTick[i] = everyTick[(i+1)*everyTicks-1]
		}
		if !slices.Equal(got, everyTick[:len(got)]) {
			t.Fatalf("turn %d: %d slices, %d ticks apart, differ from a fresh prediction", turn, len(got), everyTicks)
		}
	}
}
