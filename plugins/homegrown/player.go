package homegrown

import "github.com/dugout-bots/dugout/runtime/game"

// The cadence, in training and in play.
const (
	EveryTicks = 8
	DelayTicks = 4
)

// A network's outputs are the value, the logits of the ground moves and of the
// air moves, and, if it has abilities, those of firing nothing and of firing each.
const (
	// ValueOutput is the index of the reward that the policy expects. Only training reads it.
	ValueOutput  = 0
	plainOutputs = 1 + groundMoveCount + airMoveCount
)

// Head is a run of logits from which one is chosen.
type Head struct {
	First   int    // among the network's outputs
	Allowed uint32 // a bit for each that may be chosen now; 0 if there is nothing to choose
}

// Heads is what there is to choose in one decision: a move, and an ability.
type Heads [2]Head

// Choice is an index into each head.
type Choice [2]uint8

// Player stands between a network and one car, in training and in play alike.
type Player struct {
	abilities []game.AbilityKind // that the network knows

	// As of the last Observe:
	mirror bool
	moves  *moveSet
	slots  [game.MaxAbilities]int // of each known ability in State.Abilities; −1 if the match lacks it

	dodge         game.Controls // that ends the flip under way
	flipStepsLeft int
}

// NewPlayer returns a player for the policy.
func (p *Policy) NewPlayer() Player { return Player{abilities: kindsOf(p.Abilities)} }

// Observe fills the network's input, and returns what may be chosen. previous is the action still running.
func (p *Player) Observe(input []float32, state *game.State, seat int, previous game.Controls) (heads Heads) {
	car := &state.Cars[seat]
	if car.Demolished || p.flipStepsLeft == 2 && !previous.Jump { // something else drove in place of the jump
		p.flipStepsLeft = 0
	}
	v := newView(input, state, seat)
	p.mirror, p.moves = v.mirror, airSet
	if car.OnGround && !car.Jumping {
		p.moves = groundSet
	}
	v.describe(previous, p.flipStepsLeft)
	if p.flipStepsLeft == 0 && !car.Demolished {
		heads[0] = p.moves.head(car)
	}
	if len(p.abilities) > 0 {
		slots := p.findSlots(state)
		v.describeAbilities(slots)
		heads[1] = abilityHead(state, seat, slots)
	}
	return heads
}

// Act returns the controls for a choice from the heads that Observe last returned.
func (p *Player) Act(choice Choice) game.Controls {
	controls := p.move(choice[0])
	if choice[1] > 0 {
		controls.Ability = uint8(p.slots[choice[1]-1] + 1)
	}
	return controls
}

func (p *Player) move(index uint8) game.Controls {
	switch p.flipStepsLeft {
	case 2:
		p.flipStepsLeft--
		return game.Controls{Throttle: 1}
	case 1:
		p.flipStepsLeft--
		return p.dodge
	}
	chosen := p.moves.moves[index]
	if p.mirror {
		chosen.Controls = mirrored(chosen.Controls)
	}
	if chosen.wholeFlip {
		p.dodge, p.flipStepsLeft = chosen.Controls, 2
		return game.Controls{Throttle: 1, Jump: true}
	}
	return chosen.Controls
}
