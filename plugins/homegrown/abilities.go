package homegrown

import (
	"github.com/dugout-bots/dugout/plugins/internal/rlgym"
	"github.com/dugout-bots/dugout/runtime/game"
)

// A policy with abilities has inputs for effects in general, and then for each ability.
const effectInputs, inputsPerAbility = 8, 8

func inputCount(abilities int) int {
	if abilities == 0 {
		return plainInputs
	}
	return plainInputs + effectInputs + abilities*inputsPerAbility
}

func outputCount(abilities int) int {
	if abilities == 0 {
		return plainOutputs
	}
	return plainOutputs + 1 + abilities
}

// kindsOf returns what a state calls each named ability.
func kindsOf(names []string) []game.AbilityKind {
	kinds := make([]game.AbilityKind, len(names))
	for i, name := range names {
		kinds[i] = game.Grapple
		for kinds[i] < game.CustomAbility && kinds[i].String() != name {
			kinds[i]++
		}
	}
	return kinds
}

// findSlots matches the policy's abilities to the match's by kind. A game's own are matched in order.
func (p *Player) findSlots(state *game.State) []int {
	var taken [game.MaxAbilities]bool
	for i, kind := range p.abilities {
		p.slots[i] = -1
		for slot, offered := range &state.Abilities {
			if offered.Kind == kind && !taken[slot] {
				p.slots[i], taken[slot] = slot, true
				break
			}
		}
	}
	return p.slots[:len(p.abilities)]
}

func abilityHead(state *game.State, seat int, slots []int) Head {
	head, car := Head{First: plainOutputs}, &state.Cars[seat]
	if state.Phase != game.Play || car.Demolished || car.Effect.Ability != 0 {
		return head
	}
	const fireNothing = 1
	for i, slot := range slots {
		if slot >= 0 && car.Cooldowns[slot] == 0 {
			head.Allowed |= fireNothing | 2<<i
		}
	}
	return head
}

func (v *view) describeAbilities(slots []int) {
	effect := &v.car.Effect
	if effect.Ability != 0 {
		v.putSoftly(v.local(v.seen(effect.Anchor)), 500)
		v.put(min(effect.SecondsLeft, 2), rlgym.Flag(effect.Anchor.Distance(v.state.Ball.Pos) < 2*game.BallRadius))
	} else {
		v.skip(5)
	}
	var opponentsFlung float32
	for seat := range v.state.CarCount {
		other := &v.state.Cars[seat]
		opponentsFlung += rlgym.Flag(other.Flung && other.Team != v.car.Team)
	}
	v.put(rlgym.Flag(v.car.Flung), opponentsFlung, rlgym.Flag(v.state.Phase != game.Play))
	for _, slot := range slots {
		v.describeAbility(slot)
	}
}

func (v *view) describeAbility(slot int) {
	if slot < 0 {
		v.skip(inputsPerAbility)
		return
	}
	reach := v.state.Abilities[slot].Range
	var ready, using [2]float32 // teammates, then opponents
	opponentInReach := false
	for seat := range v.state.CarCount {
		other := &v.state.Cars[seat]
		if seat == v.seat || other.Demolished {
			continue
		}
		side := (other.Team ^ v.car.Team) & 1
		ready[side] = max(ready[side], rlgym.Flag(other.Cooldowns[slot] == 0))
		using[side] = max(using[side], rlgym.Flag(int(other.Effect.Ability) == slot+1))
		opponentInReach = opponentInReach || side == 1 && other.Pos.Distance(v.car.Pos) <= reach
	}
	cooldown := v.car.Cooldowns[slot]
	v.put(rlgym.Flag(cooldown == 0), cooldown/(cooldown+5), rlgym.Flag(int(v.car.Effect.Ability) == slot+1),
		rlgym.Flag(v.pos.Distance(v.ball.Pos) <= reach), rlgym.Flag(opponentInReach), ready[1], using[1], using[0])
}
