package abilities

import "github.com/dugout-bots/dugout/runtime/game"

const (
	facingCosine  = 0.95 // the nose is on the ball
	onGoalCosine  = 0.8  // the ball lies on the way to the opponents' goal
	shortestPull  = 900  // uu; nearer than this, driving is as good
	threatSeconds = 1.5  // a ball that would be in the net this soon is worth a freeze
	contestRange  = 1500 // uu; an opponent this near the ball is worth a punch
)

// Rule says whether the bot in a seat should fire an ability now. It is asked on each tick of
// open play on which the ability is ready, and must depend only on the state, which it must not change.
type Rule func(state *game.State, seat int) bool

// Advisor is an Ability with its own Rule. Bots fire any other of a game's
// abilities whenever the ball is within its range.
type Advisor interface {
	ShouldFire(state *game.State, seat int) bool
}

// Trigger returns the Controls.Ability that a simple policy would fire now, or
// 0. It is for drivers, such as networks, that know nothing of abilities.
func Trigger(state *game.State, seat int) uint8 { return trigger(state, seat, nil) }

// Trigger is the function of that name, with the game's own rules in place of the default ones.
func (s *System) Trigger(state *game.State, seat int) uint8 { return trigger(state, seat, s.slots) }

func trigger(state *game.State, seat int, slots []slot) uint8 {
	car := &state.Cars[seat]
	if state.Abilities[0].Kind == game.NoAbility || !mayAct(state, seat) || car.Effect.Ability != 0 {
		return 0
	}
	for i, ability := range &state.Abilities {
		if ability.Kind == game.NoAbility {
			break
		}
		if car.Cooldowns[i] != 0 {
			continue
		}
		ownRule := i < len(slots) && slots[i].rule != nil
		if ownRule && slots[i].rule(state, seat) || !ownRule && worthFiring(state, seat, ability) {
			return uint8(i + 1)
		}
	}
	return 0
}

func worthFiring(state *game.State, seat int, ability game.Ability) bool {
	car, ball := &state.Cars[seat], &state.Ball
	toBall := ball.Pos.Sub(car.Pos)
	distance := toBall.Length()
	facing := car.Forward.Dot(toBall) > float32(facingCosine*distance)
	switch ability.Kind {
	case game.Grapple:
		return facing && distance > shortestPull && distance <= ability.Range &&
			toBall.Flat().Unit().Dot(car.Team.TargetGoal().Sub(ball.Pos).Flat().Unit()) > onGoalCosine &&
			nearestOfTeam(state, seat)
	case game.Freeze:
		return distance <= ability.Range && threatens(ball, car.Team)
	case game.Dash:
		return facing && car.OnGround && car.Up.Z > 0.9 && distance > ability.Range+shortestPull &&
			car.Vel.Dot(car.Forward) > 0 && nearestOfTeam(state, seat)
	case game.Punch:
		victim, found := opponentAhead(state, seat, ability.Range)
		return found && !state.Cars[victim].Flung && state.Cars[victim].Pos.Distance(ball.Pos) < contestRange
	default:
		return distance <= ability.Range
	}
}

// threatens reports whether the ball is about to cross the team's goal line between the posts.
func threatens(ball *game.Ball, team game.Team) bool {
	approach := float32(-ball.Vel.Y * team.AttackSign())
	if approach <= 0 {
		return false
	}
	arrival := (game.BackWallY + float32(ball.Pos.Y*team.AttackSign())) / approach
	return arrival < threatSeconds && game.Abs(ball.Pos.X+float32(ball.Vel.X*arrival)) < game.GoalHalfWidth
}

func nearestOfTeam(state *game.State, seat int) bool {
	car := &state.Cars[seat]
	own := car.Pos.Distance(state.Ball.Pos)
	for other := range state.CarCount {
		mate := &state.Cars[other]
		if mate.Team == car.Team && !mate.Demolished && mate.Pos.Distance(state.Ball.Pos) < own {
			return false
		}
	}
	return true
}
