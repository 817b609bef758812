package match_test

import (
	"testing"

	"github.com/dugout-bots/dugout/abilities"
	"github.com/dugout-bots/dugout/host/match"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func TestAGameGoesOnFromASnapshot(t *testing.T) {
	var original, resumed match.Game
	setup := match.Setup{Seed: 1, Sizes: [2]int{1, 1}, Rules: match.Rules{Instant: true}, Abilities: abilities.DefaultConfig()}
	kit.OK(t, original.Reset(setup))
	// The snapshot is taken in the middle of a jump, whose held button must not count as a second press.
	input := func(tick int) *match.Input {
		return &match.Input{Controls: [game.MaxCars]game.Controls{{Throttle: 1, Boost: true, Jump: tick > 90}, {Throttle: 1, Steer: 1, Handbrake: true}}}
	}
	for tick := range 100 {
		original.Step(input(tick))
	}
	setup.Start = &match.Start{State: original.Snapshot()}
	kit.OK(t, resumed.Reset(setup))
	kit.Equal(t, "the phase", resumed.State.Phase, game.Play)
	kit.Equal(t, "the pads", resumed.State.Pads, original.State.Pads)
	for tick := 100; tick < 160; tick++ {
		original.Step(input(tick))
		resumed.Step(input(tick))
	}
	drift := func(seat int) float32 { return resumed.State.Cars[seat].Pos.Distance(original.State.Cars[seat].Pos) }
	kit.Within(t, "the drift in the air, in uu", drift(0), 0, 0.01)
	// Tyres act a tick late, and a state does not hold that: a tick of 1600 uu/s² is 7 uu in half a second.
	kit.Within(t, "the drift on the ground, in uu", drift(1), 0, 7)

	setup.Sizes = [2]int{2, 0}
	kit.Refused(t, resumed.Reset(setup), "not those of the teams")
}
