package abilities

import "github.com/dugout-bots/dugout/runtime/game"

const (
	hookCosine       = 0.7   // the hook takes a ball within 45° of the nose
	hookAcceleration = 16000 // uu/s²; from rest to full speed in a quarter of a second
	hookArrival      = 130   // uu from the anchor; about where the car touches it
)

// What a hook holds, as Use.Target.
const (
	hookedSurface = iota
	hookedBall
)

type grapple struct{ settings Settings }

func (grapple) Name() string         { return game.Grapple.String() }
func (g grapple) Settings() Settings { return g.settings }

func (g grapple) Start(use *Use) bool {
	car := use.Car()
	toBall := use.State.Ball.Pos.Sub(car.Pos)
	if distance := toBall.Length(); distance <= g.settings.Range && car.Forward.Dot(toBall.Unit()) >= hookCosine {
		if _, hidden := use.CastRay(car.Pos, toBall.Unit(), distance); !hidden {
			use.Target, use.Anchor = hookedBall, use.State.Ball.Pos
			return distance > hookArrival
		}
	}
	// A car at rest dips its nose, and would hook the surface it stands on.
	aim := car.Forward
	if car.OnGround {
		aim = aim.Add(car.Up.Scale(0.05)).Unit()
	}
	hit, found := use.CastRay(car.Pos, aim, g.settings.Range)
	use.Target, use.Anchor = hookedSurface, hit.Pos
	return found && hit.Distance > hookArrival
}

func (g grapple) Continue(use *Use) bool {
	car := use.Car()
	if use.Target == hookedBall {
		use.Anchor = use.State.Ball.Pos
		if use.Ticks > 0 && car.LastTouchTick == use.State.Tick {
			return false
		}
	}
	rope := use.Anchor.Sub(car.Pos)
	if rope.Length() <= hookArrival || use.Ticks > 0 && car.HullContact && !car.OnGround && rope.Dot(car.Vel) <= 0 {
		return false
	}
	pull := rope.Unit().Scale(g.settings.Strength).Sub(car.Vel).Limit(hookAcceleration * game.TickSeconds)
	use.PushCar(use.Seat, car.Vel.Add(pull), car.AngVel)
	if !car.OnGround {
		use.MarkFlung(use.Seat)
	}
	return true
}

type freeze struct{ settings Settings }

func (freeze) Name() string         { return game.Freeze.String() }
func (f freeze) Settings() Settings { return f.settings }

func (f freeze) Start(use *Use) bool {
	ball := &use.State.Ball
	use.Anchor = ball.Pos
	const rounding = 1 // uu/s; a ball at its speed limit may be a hair over
	return ball.Pos.Distance(use.Car().Pos) <= f.settings.Range &&
		ball.Vel.Length() <= f.settings.Strength+rounding && use.HoldBall()
}

func (freeze) Continue(use *Use) bool { return use.holdsBall }

type dash struct{ settings Settings }

func (dash) Name() string         { return game.Dash.String() }
func (d dash) Settings() Settings { return d.settings }
func (dash) Start(*Use) bool      { return true }

func (d dash) Continue(use *Use) bool {
	car := use.Car()
	travelled := float32(seconds(use.Ticks) * d.settings.Strength)
	crashed := use.Ticks > 0 && car.Vel.Dot(car.Forward) < float32(0.5*d.settings.Strength)
	if travelled >= d.settings.Range || crashed {
		return false
	}
	// Only the speed along the nose changes, so the car still falls and grips.
	gain := max(d.settings.Strength-car.Vel.Dot(car.Forward), 0)
	vel := car.Vel.Add(car.Forward.Scale(gain)).Limit(max(d.settings.Strength, game.CarMaxSpeed))
	use.PushCar(use.Seat, vel, car.AngVel)
	return true
}

const (
	punchLift = 0.5 // upward speed for each unit of speed away
	punchSpin = 4   // rad/s
)

type punch struct{ settings Settings }

func (punch) Name() string         { return game.Punch.String() }
func (p punch) Settings() Settings { return p.settings }

func (p punch) Start(use *Use) bool {
	victim, found := opponentAhead(use.State, use.Seat, p.settings.Range)
	if found {
		use.Target, use.Anchor = victim, use.State.Cars[victim].Pos
	}
	return found
}

func (p punch) Continue(use *Use) bool {
	victim := &use.State.Cars[use.Target]
	use.Anchor = victim.Pos
	if use.Ticks == 0 {
		away := victim.Pos.Sub(use.Car().Pos).Flat().Unit()
		lift := game.Vec3{Z: punchLift}
		if victim.OnGround { // off a wall, not along it
			lift = victim.Up.Scale(punchLift)
		}
		use.MarkFlung(use.Target)
		use.PushCar(use.Target, away.Add(lift).Unit().Scale(p.settings.Strength), lift.Cross(away).Unit().Scale(punchSpin))
	} else if victim.Vel.Length() > game.CarMaxSpeed {
		use.PushCar(use.Target, victim.Vel, victim.AngVel) // keeps its speed limit lifted
	}
	return !victim.Demolished
}

// opponentAhead returns the nearest opponent within reach that is not behind the car.
func opponentAhead(state *game.State, seat int, reach float32) (nearest int, found bool) {
	car := &state.Cars[seat]
	least := float32(reach * reach)
	for other := range state.CarCount {
		opponent := &state.Cars[other]
		if opponent.Team == car.Team || opponent.Demolished {
			continue
		}
		offset := opponent.Pos.Sub(car.Pos)
		if squared := offset.Dot(offset); squared <= least && offset.Dot(car.Forward) > 0 {
			nearest, least, found = other, squared, true
		}
	}
	return nearest, found
}
