package wire

import "github.com/dugout-bots/dugout/runtime/game"

// stateLayout is a state exactly as it lies on the wire.
type stateLayout struct {
	Tick             int64
	Phase            uint32
	PhaseLeft, Clock float32
	Flags            uint32
	Score            [2]int32
	CarCount         int32
	Pos, Vel, AngVel game.Vec3
	FrozenFor        float32
	Pads             [game.PadCount]float32
	Abilities        [game.MaxAbilities]abilityLayout
	_                uint32
	Cars             [game.MaxCars]carLayout
}

type abilityLayout struct {
	Kind  uint32
	Range float32
}

type carLayout struct {
	LastTouchTick                               int64
	Team, Flags                                 uint32
	Pos, Vel, AngVel, Forward, Right, Up        game.Vec3
	Boost, JumpTime, FlipTime, AirTimeSinceJump float32
	FlipTorque                                  game.Vec3
	RespawnIn                                   float32
	Cooldowns                                   [game.MaxAbilities]float32
	Ability                                     uint32
	SecondsLeft                                 float32
	Anchor                                      game.Vec3
	Handbrake                                   float32
}

const (
	onGround = 1 << iota
	hullContact
	boosting
	supersonic
	jumping
	flipping
	hasJumped
	hasDoubleJumped
	hasFlipped
	demolished
	flung
	jumpHeld
	hullOnFloor
)

func flag(set bool, bit uint32) uint32 { return uint32(button(set)) * bit }

func (c *cursor) state(s *game.State) {
	var layout [1]stateLayout
	if c.writing {
		layout[0].take(s)
	}
	plain(c, layout[:])
	if !c.writing {
		layout[0].give(s)
	}
}

func (l *stateLayout) take(s *game.State) {
	l.Tick, l.Phase, l.PhaseLeft, l.Clock, l.Flags = s.Tick, uint32(s.Phase), s.PhaseLeft, s.Clock, flag(s.Overtime, 1)
	l.Score, l.CarCount = [2]int32{int32(s.Score[0]), int32(s.Score[1])}, int32(s.CarCount)
	l.Pos, l.Vel, l.AngVel, l.FrozenFor, l.Pads = s.Ball.Pos, s.Ball.Vel, s.Ball.AngVel, s.Ball.FrozenFor, s.Pads
	for i, ability := range &s.Abilities {
		l.Abilities[i] = abilityLayout{uint32(ability.Kind), ability.Range}
	}
	for i := range min(s.CarCount, game.MaxCars) {
		l.Cars[i].take(&s.Cars[i])
	}
}

func (l *stateLayout) give(s *game.State) {
	s.Tick, s.Phase, s.PhaseLeft, s.Clock, s.Overtime = l.Tick, game.Phase(l.Phase), l.PhaseLeft, l.Clock, l.Flags&1 != 0
	s.Score, s.CarCount = [2]int{int(l.Score[0]), int(l.Score[1])}, int(l.CarCount)
	s.Ball, s.Pads = game.Ball{Pos: l.Pos, Vel: l.Vel, AngVel: l.AngVel, FrozenFor: l.FrozenFor}, l.Pads
	for i, ability := range &l.Abilities {
		s.Abilities[i] = game.Ability{Kind: game.AbilityKind(ability.Kind), Range: ability.Range}
	}
	for i := range s.Cars {
		if i < s.CarCount {
			l.Cars[i].give(&s.Cars[i])
		} else {
			s.Cars[i] = game.Car{}
		}
	}
}

func (l *carLayout) take(c *game.Car) {
	l.LastTouchTick, l.Team = c.LastTouchTick, uint32(c.Team)
	l.Flags = flag(c.OnGround, onGround) | flag(c.HullContact, hullContact) | flag(c.Boosting, boosting) | flag(c.Supersonic, supersonic) |
		flag(c.Jumping, jumping) | flag(c.Flipping, flipping) | flag(c.HasJumped, hasJumped) | flag(c.HasDoubleJumped, hasDoubleJumped) |
		flag(c.HasFlipped, hasFlipped) | flag(c.Demolished, demolished) | flag(c.Flung, flung) |
		flag(c.JumpHeld, jumpHeld) | flag(c.HullOnFloor, hullOnFloor)
	l.Pos, l.Vel, l.AngVel, l.Forward, l.Right, l.Up = c.Pos, c.Vel, c.AngVel, c.Forward, c.Right, c.Up
	l.Boost, l.JumpTime, l.FlipTime, l.AirTimeSinceJump = c.Boost, c.JumpTime, c.FlipTime, c.AirTimeSinceJump
	l.FlipTorque, l.RespawnIn, l.Cooldowns, l.Handbrake = c.FlipTorque, c.RespawnIn, c.Cooldowns, c.Handbrake
	l.Ability, l.SecondsLeft, l.Anchor = uint32(c.Effect.Ability), c.Effect.SecondsLeft, c.Effect.Anchor
}

func (l *carLayout) give(c *game.Car) {
	f := l.Flags
	c.LastTouchTick, c.Team = l.LastTouchTick, game.Team(l.Team)
	c.OnGround, c.HullContact, c.Boosting, c.Supersonic = f&onGround != 0, f&hullContact != 0, f&boosting != 0, f&supersonic != 0
	c.Jumping, c.Flipping, c.HasJumped, c.HasDoubleJumped = f&jumping != 0, f&flipping != 0, f&hasJumped != 0, f&hasDoubleJumped != 0
	c.HasFlipped, c.Demolished, c.Flung = f&hasFlipped != 0, f&demolished != 0, f&flung != 0
	c.JumpHeld, c.HullOnFloor, c.Handbrake = f&jumpHeld != 0, f&hullOnFloor != 0, l.Handbrake
	c.Pos, c.Vel, c.AngVel, c.Forward, c.Right, c.Up = l.Pos, l.Vel, l.AngVel, l.Forward, l.Right, l.Up
	c.Boost, c.JumpTime, c.FlipTime, c.AirTimeSinceJump = l.Boost, l.JumpTime, l.FlipTime, l.AirTimeSinceJump
	c.FlipTorque, c.RespawnIn, c.Cooldowns = l.FlipTorque, l.RespawnIn, l.Cooldowns
	c.Effect = game.Effect{Ability: uint8(l.Ability), SecondsLeft: l.SecondsLeft, Anchor: l.Anchor}
}
