package homegrown

import (
	"github.com/dugout-bots/dugout/plugins/internal/rlgym"
	"github.com/dugout-bots/dugout/runtime/game"
)

// observationVersion changes with the meaning of any input or output. Stored policies name theirs.
const observationVersion = 1

const (
	plainInputs                  = 160
	opponentSlots, teammateSlots = 3, 2 // for those nearest the ball
	otherInputs, rivalInputs     = 12, 4
	teamCountInputs              = 3
	// firstTeamInput is where describeOthers starts.
	firstTeamInput = plainInputs - teamCountInputs - rivalInputs - (opponentSlots+teammateSlots)*otherInputs
)

// Scales that bring inputs to about ±1.
const (
	perFieldUU = 1.0 / 2500
	perNearUU  = 1.0 / 500
	perSpeed   = 1.0 / 1200 // uu/s
	perSpin    = 1.0 / 3    // rad/s
)

// view writes one car's inputs. It turns the field so that the car attacks +y,
// and mirrors it so that the car is at +x: what is learned on one side serves all four.
type view struct {
	left  []float32 // the inputs not yet written
	state *game.State
	seat  int
	car   *game.Car

	mirror       bool
	signX, signY float32
	pos, vel     game.Vec3 // the car's, in the view
	axes         game.Rotation
	ball         game.BallSlice
}

func newView(input []float32, state *game.State, seat int) view {
	car := &state.Cars[seat]
	v := view{left: input, state: state, seat: seat, car: car, signX: car.Team.AttackSign(), signY: car.Team.AttackSign()}
	v.mirror = car.Pos.X*v.signX < 0
	if v.mirror {
		v.signX = -v.signX
	}
	v.pos, v.vel = v.seen(car.Pos), v.seen(car.Vel)
	v.axes = game.Rotation{Forward: v.seen(car.Forward), Right: v.seenAxis(car.Right), Up: v.seen(car.Up)}
	v.ball = game.BallSlice{Pos: v.seen(state.Ball.Pos), Vel: v.seen(state.Ball.Vel), AngVel: v.seenAxis(state.Ball.AngVel)}
	return v
}

// seen returns a point or a direction in the view.
func (v *view) seen(w game.Vec3) game.Vec3 {
	return game.Vec3{X: float32(w.X * v.signX), Y: float32(w.Y * v.signY), Z: w.Z}
}

// seenAxis is seen for a spin or a car's right side, which a mirror also reverses.
func (v *view) seenAxis(w game.Vec3) game.Vec3 { return v.seen(w).Scale(v.signX * v.signY) }

// local returns a point of the view as ahead of, beside and above the car.
func (v *view) local(point game.Vec3) game.Vec3 { return v.axes.ToLocal(point.Sub(v.pos)) }

func (v *view) put(values ...float32) {
	room := v.left[:len(values)]
	for i, value := range values { //nolint:staticcheck // a call of copy costs more than so few values do
		room[i] = value
	}
	v.left = v.left[len(values):]
}

func (v *view) putVector(w game.Vec3, scale float32) {
	room := v.left[:3]
	room[0], room[1], room[2], v.left = w.X*scale, w.Y*scale, w.Z*scale, v.left[3:]
}

func (v *view) putPlace(point game.Vec3) {
	v.put(point.X*perFieldUU, point.Y*perFieldUU, point.Z*perNearUU)
}

// putSoftly keeps an offset's direction, and spends half of its range on lengths under halfUU.
func (v *view) putSoftly(offset game.Vec3, halfUU float32) {
	v.putVector(offset, 2/(offset.Length()+halfUU))
}

func (v *view) skip(n int) {
	clear(v.left[:n])
	v.left = v.left[n:]
}

func (v *view) describe(previous game.Controls, flipStepsLeft int) {
	v.describeCar()
	v.describeBall()
	v.describeGoals()
	v.describePads()
	if v.mirror {
		previous = mirrored(previous)
	}
	v.put(previous.Throttle, previous.Yaw, previous.Pitch, previous.Roll,
		rlgym.Flag(previous.Jump), rlgym.Flag(previous.Boost), rlgym.Flag(previous.Handbrake), float32(flipStepsLeft))
	v.describeOthers()
}

func (v *view) describeCar() {
	car := v.car
	v.putPlace(v.pos)
	v.putVector(v.vel, perSpeed)
	v.putVector(v.axes.Forward, 1)
	v.putVector(v.axes.Up, 1)
	v.putVector(v.axes.ToLocal(v.vel), perSpeed)
	v.putVector(v.axes.ToLocal(v.seenAxis(car.AngVel)), perSpin)
	v.put(v.axes.Right.Z, car.Boost/50, min(car.Boost/10, 1), v.vel.Length()*perSpeed, min(car.AirTimeSinceJump, 1.5),
		rlgym.Flag(car.OnGround), rlgym.Flag(car.HasFlip()), rlgym.Flag(car.Jumping), rlgym.Flag(car.Flipping), rlgym.Flag(car.Demolished))
}

func (v *view) describeBall() {
	ball := &v.ball
	offset, closing := ball.Pos.Sub(v.pos), v.vel.Sub(ball.Vel)
	local, distance := v.local(ball.Pos), offset.Length()
	closeness := 300 / (distance + 300)
	v.putPlace(ball.Pos)
	v.putVector(ball.Vel, perSpeed)
	v.putVector(ball.AngVel, perSpin/2)
	v.putSoftly(offset, 1000)
	v.putVector(local, perFieldUU)
	v.putVector(local.Unit(), 1.5)
	v.putVector(local, float32(closeness*closeness)/40) // fades with distance, so it gives the fine aim of a touch
	v.putVector(v.axes.ToLocal(ball.Vel), perSpeed)
	v.put(distance*perFieldUU, 4*closeness, closing.Dot(offset.Unit())*perSpeed, min(v.state.Ball.FrozenFor, 2))

	// The ball soon, later, and when the car might reach it. The first is seen from where the car will have coasted.
	const soon = 0.3
	arrival := min(offset.Flat().Length()/(float32(v.vel.Length()/2)+800), 2.5)
	for i, seconds := range [...]float32{soon, 1, arrival} {
		then := freeFlight(ball, max(seconds-v.state.Ball.FrozenFor, 0))
		if i == 0 {
			v.putSoftly(v.local(then.Sub(v.vel.Scale(soon))), 300)
		} else {
			v.putSoftly(v.local(then), 500)
		}
		v.put(then.Z * perNearUU)
	}
}

// freeFlight is a rough guess at the ball's place: a parabola that bounces off the floor and the walls.
func freeFlight(ball *game.BallSlice, seconds float32) game.Vec3 {
	const bounce, gravity = 0.6, game.Gravity
	reflect := func(x, wall float32) float32 {
		inside := game.Clamp(x, game.BallRadius-wall, wall-game.BallRadius)
		return inside - float32(bounce*(x-inside))
	}
	then := ball.Pos.Add(ball.Vel.Scale(seconds))
	then.X = reflect(then.X, game.SideWallX)
	if game.Abs(then.X) > game.GoalHalfWidth {
		then.Y = reflect(then.Y, game.BackWallY)
	}
	height, rise := max(ball.Pos.Z-game.BallRestZ, 0), ball.Vel.Z
	impactSpeed := game.Sqrt(float32(rise*rise) + float32(2*gravity*height))
	if landing := (rise + impactSpeed) / gravity; landing < seconds {
		height, rise, seconds = 0, float32(bounce*impactSpeed), seconds-landing
	}
	height += float32(seconds * (rise - float32(gravity/2*seconds)))
	then.Z = game.Clamp(game.BallRestZ+height, game.BallRestZ, game.CeilingZ)
	return then
}

func (v *view) describeGoals() {
	target, home := game.Blue.TargetGoal(), game.Blue.OwnGoal()
	v.putSoftly(v.local(target), 2000)
	v.putSoftly(v.local(home), 2000)
	toBall, shot := v.ball.Pos.Sub(v.pos).Flat().Unit(), target.Sub(v.ball.Pos).Flat().Unit()
	threat, localShot := home.Sub(v.ball.Pos).Flat().Unit(), v.axes.ToLocal(shot)
	v.put(toBall.Dot(shot), toBall.Cross(shot).Z, toBall.Dot(threat), localShot.X, localShot.Y)
}

// describePads gives the way to the nearest small pad and the nearest big one that are there.
func (v *view) describePads() {
	const far = 2 * game.BackWallY
	nearest, squared := [2]game.Vec3{v.car.Pos, v.car.Pos}, [2]float32{far * far, far * far}
	for i, secondsGone := range &v.state.Pads {
		pad, size := game.PadAt(i), 0
		if pad.Big {
			size = 1
		}
		offset := pad.Pos.Sub(v.car.Pos)
		if distance := offset.Dot(offset); distance < squared[size] && secondsGone == 0 {
			nearest[size], squared[size] = pad.Pos, distance
		}
	}
	for size, pos := range nearest {
		direction := v.local(v.seen(pos)).Unit()
		v.put(direction.X, direction.Y, 1000/(game.Sqrt(squared[size])+500))
	}
}

// ranked is cars in order of their distance from the ball.
type ranked struct {
	count     int
	cars      [game.MaxCars]*game.Car
	distances [game.MaxCars]float32
}

func (r *ranked) insert(car *game.Car, distance float32) {
	at := r.count
	for ; at > 0 && r.distances[at-1] > distance; at-- {
		r.cars[at], r.distances[at] = r.cars[at-1], r.distances[at-1]
	}
	r.cars[at], r.distances[at] = car, distance
	r.count++
}

func (v *view) describeOthers() {
	var opponents, teammates ranked
	own, nearer, behind := v.pos.Distance(v.ball.Pos), float32(0), float32(0)
	for seat := range v.state.CarCount {
		other := &v.state.Cars[seat]
		distance := other.Pos.Distance(v.state.Ball.Pos)
		switch {
		case seat == v.seat || other.Demolished:
		case other.Team == v.car.Team:
			teammates.insert(other, distance)
			nearer += rlgym.Flag(distance < own)
			behind += rlgym.Flag(v.seen(other.Pos).Y < v.pos.Y)
		default:
			opponents.insert(other, distance)
		}
	}
	v.put(min(nearer, 1), min(nearer, 2)-min(nearer, 1), min(behind, 2))
	if rival := opponents.cars[0]; rival != nil {
		v.putVector(v.seen(rival.Forward), 1)
		v.put(rlgym.Flag(rival.OnGround))
	} else {
		v.skip(rivalInputs)
	}
	for _, other := range opponents.cars[:opponentSlots] {
		v.describeOther(other, own)
	}
	for _, other := range teammates.cars[:teammateSlots] {
		v.describeOther(other, own)
	}
}

// describeOther fills a slot, with zeros if it is empty. ownDistance is from the viewer's car to the ball.
func (v *view) describeOther(other *game.Car, ownDistance float32) {
	if other == nil {
		v.skip(otherInputs)
		return
	}
	pos, vel := v.seen(other.Pos), v.seen(other.Vel)
	toBall, local := v.ball.Pos.Sub(pos), v.local(pos)
	distance, softly := toBall.Length(), 2/(local.Length()+1000)
	v.putSoftly(toBall, 1000)
	v.put(1, local.X*softly, local.Y*softly, pos.Y*perFieldUU, vel.X*perSpeed, vel.Y*perSpeed, other.Boost/game.MaxBoost,
		vel.Dot(toBall.Unit())*perSpeed, 2*(distance-ownDistance)/(distance+ownDistance+200))
}
