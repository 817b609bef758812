package wire

import (
	"encoding/binary"
	"math"

	"github.com/dugout-bots/dugout/runtime/game"
)

// Sizes in bytes.
const (
	controlsBytes = 24
	carBytes      = 176
	sliceBytes    = 36
	// StateBytes is the size of an encoded game.State.
	StateBytes = 280 + game.MaxCars*carBytes
)

// cursor reads or writes, so that one function is the layout for both. Its
// callers have checked that the bytes are there.
type cursor struct {
	rest    []byte
	writing bool
}

func (c *cursor) u32(x *uint32) {
	if c.writing {
		binary.LittleEndian.PutUint32(c.rest, *x)
	} else {
		*x = binary.LittleEndian.Uint32(c.rest)
	}
	c.rest = c.rest[4:]
}

func (c *cursor) floats(all ...*float32) {
	room := c.rest[:4*len(all)]
	for i, x := range all {
		if c.writing {
			binary.LittleEndian.PutUint32(room[4*i:], math.Float32bits(*x))
		} else {
			*x = math.Float32frombits(binary.LittleEndian.Uint32(room[4*i:]))
		}
	}
	c.rest = c.rest[len(room):]
}

func (c *cursor) list(all []float32) {
	for i := range all {
		c.floats(&all[i])
	}
}

func (c *cursor) vectors(a, b, d *game.Vec3) {
	c.floats(&a.X, &a.Y, &a.Z, &b.X, &b.Y, &b.Z, &d.X, &d.Y, &d.Z)
}

func integer[T ~int | ~uint8](c *cursor, x *T) {
	word := uint32(*x)
	if c.u32(&word); !c.writing {
		*x = T(int32(word))
	}
}

func long[T ~int64 | ~uint64](c *cursor, x *T) {
	low, high := uint32(*x), uint32(*x>>32)
	c.u32(&low)
	if c.u32(&high); !c.writing {
		*x = T(high)<<32 | T(low)
	}
}

// flags packs into one word, the first in the lowest bit.
func (c *cursor) flags(all ...*bool) {
	var word uint32
	for i, set := range all {
		if *set {
			word |= 1 << i
		}
	}
	if c.u32(&word); !c.writing {
		for i, set := range all {
			*set = word>>i&1 != 0
		}
	}
}

func (c *cursor) controls(x *game.Controls) {
	c.floats(&x.Throttle, &x.Steer, &x.Pitch, &x.Yaw, &x.Roll)
	if b := c.rest[:4]; c.writing {
		b[0], b[1], b[2], b[3] = button(x.Jump), button(x.Boost), button(x.Handbrake), x.Ability
	} else {
		x.Jump, x.Boost, x.Handbrake, x.Ability = b[0] != 0, b[1] != 0, b[2] != 0, b[3]
	}
	c.rest = c.rest[4:]
}

func button(down bool) byte {
	if down {
		return 1
	}
	return 0
}

func (c *cursor) state(s *game.State) {
	long(c, &s.Tick)
	integer(c, &s.Phase)
	c.floats(&s.PhaseLeft, &s.Clock)
	c.flags(&s.Overtime)
	integer(c, &s.Score[game.Blue])
	integer(c, &s.Score[game.Orange])
	integer(c, &s.CarCount)
	c.vectors(&s.Ball.Pos, &s.Ball.Vel, &s.Ball.AngVel)
	c.floats(&s.Ball.FrozenFor)
	c.list(s.Pads[:])
	for i := range s.Abilities {
		integer(c, &s.Abilities[i].Kind)
		c.floats(&s.Abilities[i].Range)
	}
	c.skip(4) // so that the cars' 64-bit fields are aligned
	for i := range s.Cars {
		if i < s.CarCount {
			c.car(&s.Cars[i])
		} else if c.skip(carBytes); !c.writing {
			s.Cars[i] = game.Car{}
		}
	}
}

func (c *cursor) skip(n int) {
	if c.writing {
		clear(c.rest[:n])
	}
	c.rest = c.rest[n:]
}

func (c *cursor) car(x *game.Car) {
	long(c, &x.LastTouchTick)
	integer(c, &x.Team)
	c.flags(&x.OnGround, &x.HullContact, &x.Boosting, &x.Supersonic, &x.Jumping, &x.Flipping,
		&x.HasJumped, &x.HasDoubleJumped, &x.HasFlipped, &x.Demolished, &x.Flung)
	c.vectors(&x.Pos, &x.Vel, &x.AngVel)
	c.vectors(&x.Forward, &x.Right, &x.Up)
	c.floats(&x.Boost, &x.JumpTime, &x.FlipTime, &x.AirTimeSinceJump, &x.FlipTorque.X, &x.FlipTorque.Y, &x.FlipTorque.Z, &x.RespawnIn)
	c.list(x.Cooldowns[:])
	integer(c, &x.Effect.Ability)
	c.floats(&x.Effect.SecondsLeft, &x.Effect.Anchor.X, &x.Effect.Anchor.Y, &x.Effect.Anchor.Z)
	c.skip(4)
}
