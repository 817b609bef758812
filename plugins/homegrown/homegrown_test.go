package homegrown

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/dugout-bots/dugout/plugins/internal/safetensors"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func randomState(rand *game.Rand, blue, orange int) (state game.State) {
	vector := func(size float32) game.Vec3 {
		return game.Vec3{X: rand.Between(-size, size), Y: rand.Between(-size, size), Z: rand.Between(0, size/3)}
	}
	state.Ball, state.CarCount = game.Ball{Pos: vector(4000), Vel: vector(3000), AngVel: vector(3)}, blue+orange
	for seat := range state.CarCount {
		state.Cars[seat] = game.Car{
			Team: game.Team(min(seat/blue, 1)), Pos: vector(4000), Vel: vector(1300), AngVel: vector(3), Boost: rand.Between(0, 100),
			Rotation: game.FromAngles(rand.Between(-1, 1), rand.Between(-3, 3), rand.Between(-3, 3)), OnGround: rand.IntN(2) == 0,
		}
	}
	return state
}

// reflected returns the state with x and y multiplied by signs, and the teams changed if y is.
func reflected(state game.State, signX, signY float32) game.State {
	v := view{signX: signX, signY: signY}
	state.Ball = game.Ball{Pos: v.seen(state.Ball.Pos), Vel: v.seen(state.Ball.Vel), AngVel: v.seenAxis(state.Ball.AngVel)}
	for seat := range state.CarCount {
		c := &state.Cars[seat]
		c.Pos, c.Vel, c.AngVel, c.Forward, c.Up = v.seen(c.Pos), v.seen(c.Vel), v.seenAxis(c.AngVel), v.seen(c.Forward), v.seen(c.Up)
		c.Right = c.Up.Cross(c.Forward)
		if signY < 0 {
			c.Team = c.Team.Opponent()
		}
	}
	return state
}

type only struct{ brain.Network }

func (o only) Open(string, string) (brain.Network, error) { return o.Network, nil }

func newBot(t testing.TB, policy *Policy) brain.Brain {
	return kit.Must(New(brain.Setup{Networks: only{policy.Network()}}))(t)
}

func TestBothSidesAndBothWingsPlayAlike(t *testing.T) {
	policy, rand := kit.Must(Decode(Shipped()))(t), game.Rand(1)
	for range 50 {
		state := randomState(&rand, 1+rand.IntN(4), rand.IntN(5))
		want := newBot(t, policy).Decide(&brain.Observation{State: state})
		kit.Equal(t, "as orange", newBot(t, policy).Decide(&brain.Observation{State: reflected(state, -1, -1)}), want)
		kit.Equal(t, "on the other wing", newBot(t, policy).Decide(&brain.Observation{State: reflected(state, -1, 1)}), mirrored(want))
	}
}

func TestEveryInputIsWrittenAndFinite(t *testing.T) {
	rand := game.Rand(1)
	for i := range 200 {
		policy := &Policy{Abilities: []string{"freeze", "magnet", "dash"}[:i%4]}
		state := randomState(&rand, 1+rand.IntN(4), rand.IntN(5))
		if i < 4 { // everything in one place
			state = game.State{CarCount: 3}
		}
		state.Abilities[0].Kind = game.Freeze
		player, input := policy.NewPlayer(), slices.Repeat([]float32{float32(math.NaN())}, inputCount(len(policy.Abilities)))
		player.Observe(input, &state, rand.IntN(state.CarCount), game.Controls{})
		kit.Equal(t, "the first wild input", slices.IndexFunc(input, func(x float32) bool { return !(game.Abs(x) < 6) }), -1)
	}
	kit.Equal(t, "the moves", [2]int{len(groundSet.moves), len(airSet.moves)}, [2]int{groundMoveCount, airMoveCount})
}

func TestAbilitiesAreFoundInAnySlot(t *testing.T) {
	policy := Untrained([]int{4}, 1)
	policy.AddAbilities([]string{"grapple", "magnet", "freeze"})
	kit.Equal(t, "the trigger stage", newBot(t, policy).Info().Stages.Has(brain.Triggers), false)
	state := game.State{CarCount: 1, Abilities: [game.MaxAbilities]game.Ability{{Kind: game.Dash}, {Kind: game.Freeze}, {Kind: game.CustomAbility}}}
	state.Cars[0].Cooldowns[2] = 1
	player := policy.NewPlayer()
	kit.Equal(t, "what may be fired", player.Observe(make([]float32, inputCount(3)), &state, 0, game.Controls{})[1].Allowed, 0b1001)
	kit.Equal(t, "the freeze's slot", player.Act(Choice{0, 3}).Ability, 2)
}

// A small chance on each of 15 decisions a second would spend every ability as soon as it was ready.
func TestItFiresOnlyWhenThatIsItsLikeliestChoice(t *testing.T) {
	for fireLogit, want := range map[float32]int{-0.1: 0, 0.1: 50} {
		policy := Untrained([]int{4}, 1)
		policy.AddAbilities([]string{"dash"})
		policy.Layers[1].Bias[plainOutputs+1] = fireLogit
		b, fired := newBot(t, policy), 0
		obs := brain.Observation{State: game.State{Phase: game.Play, CarCount: 1, Abilities: [game.MaxAbilities]game.Ability{{Kind: game.Dash}}}}
		for range 50 {
			fired += int(b.Decide(&obs).Ability)
		}
		kit.Equal(t, fmt.Sprint("firings at a logit of ", fireLogit), fired, want)
	}
}

func TestAddingAbilitiesChangesNoDriving(t *testing.T) {
	policy, rand := kit.Must(Decode(Shipped()))(t), game.Rand(1)
	plain := newBot(t, policy)
	policy.AddAbilities([]string{"dash"})
	able := newBot(t, kit.Must(Decode(kit.Must(policy.Encode())(t)))(t))
	for range 50 {
		obs := brain.Observation{State: randomState(&rand, 2, 2)}
		kit.Equal(t, "the controls", able.Decide(&obs), plain.Decide(&obs))
	}
}

func TestADecisionAllocatesNothing(t *testing.T) {
	rand := game.Rand(1)
	b, obs := newBot(t, kit.Must(Decode(Shipped()))(t)), &brain.Observation{State: randomState(&rand, 3, 3)}
	kit.Equal(t, "allocations", testing.AllocsPerRun(100, func() { b.Decide(obs) }), 0)
	kit.Within(t, "the shipped file's bytes", len(Shipped()), 1, 1_500_000)
}

// The sample's logits hold the observation of version 1 in place, as well as the file's layout.
func TestAVersion1PolicyPlays(t *testing.T) {
	content := kit.Must(os.ReadFile("testdata/version1.safetensors"))(t)
	policy, rand := kit.Must(Decode(content))(t), game.Rand(1)
	kit.Equal(t, "the metadata", fmt.Sprint(policy.Abilities, policy.Steps, policy.Seed), "[grapple] 320 1")
	kit.Equal(t, "it is written back the same", slices.Equal(kit.Must(policy.Encode())(t), content), true)
	b, played := newBot(t, policy), ""
	for range 100 {
		obs := brain.Observation{State: randomState(&rand, 3, 3), Rand: rand}
		obs.State.Abilities[0] = game.Ability{Kind: game.Grapple, Range: 3000}
		played += fmt.Sprint(b.Decide(&obs), b.(brain.Explainer).Logits())
	}
	kit.Equal(t, "the hash of its decisions", brain.ContentHash([]byte(played)), "5b3f02c16d88")
}

func TestOtherFilesAreRefusedByCause(t *testing.T) {
	for want, change := range map[string]func(safetensors.File){
		"not made by":             func(f safetensors.File) { clear(f.Metadata) },
		`format version "2"`:      func(f safetensors.File) { f.Metadata["version"] = "2" },
		`observation version "7"`: func(f safetensors.File) { f.Metadata["observation"] = "7" },
		"metadata is damaged":     func(f safetensors.File) { f.Metadata["steps"] = "many" },
		"expected [N 176]":        func(f safetensors.File) { f.Metadata["abilities"] = `["dash"]` },
		"layer 1 has weights":     func(f safetensors.File) { delete(f.Tensors, "layers.1.weight") },
		"NaN":                     func(f safetensors.File) { f.Tensors["layers.0.bias"].Values[0] = float32(math.NaN()) },
	} {
		file := kit.Must(safetensors.Decode(kit.Must(Untrained([]int{4}, 1).Encode())(t)))(t)
		change(file)
		_, err := Decode(kit.Must(safetensors.Encode(file))(t))
		kit.Refused(t, err, want)
	}
}
