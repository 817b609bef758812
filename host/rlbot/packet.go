package rlbot

import (
	"github.com/dugout-bots/dugout/host/match"
	"github.com/dugout-bots/dugout/host/rlbot/internal/flat"
	"github.com/dugout-bots/dugout/runtime/game"
)

const (
	predictionSlices = 6 * game.TickHz
	doubleJumpTicks  = 13 // for which air_state says so
	secondJumpWindow = 1.25
)

// history is what a packet says about a car that the state does not.
type history struct {
	goals, demolitions uint32
	touchTick          int64
	touch, normal      game.Vec3
	sinceDoubleJump    int
}

// packer writes a tick's packets, and allocates nothing once it is warm.
type packer struct {
	b       flat.Builder
	cars    [game.MaxCars]history
	path    []game.BallSlice
	frame   int64 // added to ticks, so that a connection's frame numbers never go back
	names   [game.MaxCars]string
	isHuman [game.MaxCars]bool
}

func (p *packer) seconds(tick int64) float32 { return float32(float64(tick+p.frame) / game.TickHz) }

func (p *packer) follow(g *match.Game) {
	for _, event := range g.Events.All() {
		switch {
		case event.Kind == game.Touched:
			h := &p.cars[event.Car]
			h.touchTick, h.touch, h.normal = g.State.Tick, event.Pos, event.Normal
		case event.Kind == game.Demolished:
			p.cars[event.Car].demolitions++
		case event.Kind == game.Scored && event.Car >= 0:
			p.cars[event.Car].goals++
		}
	}
	for seat := range g.State.CarCount {
		if p.cars[seat].sinceDoubleJump++; !g.State.Cars[seat].HasDoubleJumped {
			p.cars[seat].sinceDoubleJump = 0
		}
	}
}

func (p *packer) physics(pos game.Vec3, pitch, yaw, roll float32, vel, spin game.Vec3) {
	p.b.Floats(pos.X, pos.Y, pos.Z, pitch, yaw, roll, vel.X, vel.Y, vel.Z, spin.X, spin.Y, spin.Z)
}

func (p *packer) appendPrediction(out []byte, g *match.Game) []byte {
	if p.path == nil {
		p.path = make([]game.BallSlice, predictionSlices)
	}
	g.PredictBall(1, p.path)
	list := p.b.Structs(len(p.path), 52, func(i int) {
		p.physics(p.path[i].Pos, 0, 0, 0, p.path[i].Vel, p.path[i].AngVel)
		p.b.Floats(p.seconds(g.State.Tick + int64(i) + 1))
	})
	return p.b.AppendFrame(out, sendPrediction, p.b.Object(1, func() { p.b.Ref(0, list) }))
}

func (p *packer) appendPacket(out []byte, g *match.Game, controls *[game.MaxCars]game.Controls) []byte {
	b, state := p.b, &g.State
	var players [game.MaxCars]flat.Offset
	for seat := range state.CarCount {
		players[seat] = p.player(&state.Cars[seat], seat, &controls[seat])
	}
	pads := b.Structs(game.PadCount, 8, func(i int) {
		elapsed, active := float32(0), uint32(1)
		if left := state.Pads[i]; left > 0 && game.PadAt(i).Big {
			elapsed, active = 10-left, 0
		} else if left > 0 {
			elapsed, active = 4-left, 0
		}
		b.Floats(elapsed)
		b.Words(active)
	})
	teams := b.Structs(2, 8, func(team int) { b.Words(uint32(team), uint32(state.Score[team])) })
	sphere := b.Object(1, func() { b.PrependFloat32Slot(0, 2*game.BallRadius, 0) })
	ball := b.Object(3, func() {
		const sphereShape = 2
		p.physics(state.Ball.Pos, 0, 0, 0, state.Ball.Vel, state.Ball.AngVel)
		b.Slot(0)
		b.PrependByteSlot(1, sphereShape, 0)
		b.Ref(2, sphere)
	})
	playerList, balls, info, tiles := b.Refs(players[:state.CarCount]...), b.Refs(ball), p.matchInfo(g), b.Refs()
	return b.AppendFrame(out, sendGamePacket, b.Object(6, func() {
		for slot, field := range [...]flat.Offset{playerList, pads, balls, info, teams, tiles} {
			b.Ref(slot, field)
		}
	}))
}

var phases = [...]byte{game.Countdown: 1, game.Kickoff: 2, game.Play: 3, game.GoalScored: 4, game.Ended: 7}

func (p *packer) matchInfo(g *match.Game) flat.Offset {
	b, state := p.b, &g.State
	return b.Object(9, func() {
		b.PrependFloat32Slot(0, p.seconds(state.Tick), 0)
		b.PrependFloat32Slot(1, state.Clock, 0)
		b.PrependBoolSlot(2, state.Overtime, false)
		b.PrependBoolSlot(3, g.Setup().Rules.LengthTicks == 0, false)
		b.PrependByteSlot(4, phases[state.Phase], 0)
		b.PrependFloat32Slot(5, -game.Gravity, 0)
		b.PrependFloat32Slot(6, 1, 0)
		b.PrependUint32Slot(8, uint32(state.Tick+p.frame), 0)
	})
}

// airState names the force that is acting, not what the wheels touch.
func airState(car *game.Car, h *history) byte {
	const onGround, jumping, doubleJumping, dodging, inAir = 0, 1, 2, 3, 4
	switch {
	case car.Jumping:
		return jumping
	case car.OnGround:
		return onGround
	case car.Flipping:
		return dodging
	case car.HasDoubleJumped && h.sinceDoubleJump <= doubleJumpTicks:
		return doubleJumping
	}
	return inAir
}

func bit(set bool, shift int) uint32 {
	if set {
		return 1 << shift
	}
	return 0
}

func (p *packer) player(car *game.Car, seat int, input *game.Controls) flat.Offset {
	b, h := p.b, &p.cars[seat]
	var touch flat.Offset
	if h.touchTick > 0 {
		touch = b.Object(4, func() {
			b.PrependFloat32Slot(0, p.seconds(h.touchTick), 0)
			vectorField(b, 1, h.touch)
			vectorField(b, 2, h.normal)
		})
	}
	hitbox := b.Object(3, func() {
		for slot, size := range [...]float32{118.0074, 84.19941, 36.15907} { // as the game reports the Octane's
			b.PrependFloat32Slot(slot, size, 0)
		}
	})
	name, accolades := b.CreateString(p.names[seat]), b.Refs()
	dodgeTimeout, demolishedTimeout := float32(-1), float32(-1)
	if car.HasJumped && !car.OnGround && car.HasFlip() {
		dodgeTimeout = secondJumpWindow - car.AirTimeSinceJump
	}
	if car.Demolished {
		demolishedTimeout = car.RespawnIn
	}
	return b.Object(21, func() {
		pitch, yaw, roll := car.Angles()
		p.physics(car.Pos, pitch, yaw, roll, car.Vel, car.AngVel)
		b.Slot(0)
		b.Words(100*h.goals, h.goals, 0, 0, 0, 0, h.demolitions)
		b.Slot(1)
		b.Ref(2, hitbox)
		vectorField(b, 3, game.Vec3{X: 13.8757, Z: 20.755})
		b.Ref(4, touch)
		b.PrependByteSlot(5, airState(car, h), 0)
		b.PrependFloat32Slot(6, dodgeTimeout, 0)
		b.PrependFloat32Slot(7, demolishedTimeout, 0)
		b.PrependBoolSlot(8, car.Supersonic, false)
		b.PrependBoolSlot(9, !p.isHuman[seat], false)
		b.Ref(10, name)
		b.PrependUint32Slot(11, uint32(car.Team), 0)
		b.PrependFloat32Slot(12, car.Boost, 0)
		b.PrependInt32Slot(13, playerID(seat), 0)
		b.Ref(14, accolades)
		b.Words(bit(input.Jump, 0) | bit(input.Boost, 8) | bit(input.Handbrake, 16) | bit(input.Ability != 0, 24))
		b.Floats(input.Throttle, input.Steer, input.Pitch, input.Yaw, input.Roll)
		b.Slot(15)
		b.PrependBoolSlot(16, car.HasJumped, false)
		b.PrependBoolSlot(17, car.HasDoubleJumped, false)
		b.PrependBoolSlot(18, car.HasFlipped, false)
		b.PrependFloat32Slot(19, car.FlipTime, 0)
		b.Floats(car.FlipTorque.Y, -car.FlipTorque.X)
		b.Slot(20)
	})
}
