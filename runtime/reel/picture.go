package reel

import (
	"math"

	"github.com/dugout-bots/dugout/runtime/game"
)

// A picture is what a viewer needs of a state, as whole numbers. Watching
// depends on nothing else, so it outlives any change to the physics.
const (
	sharedChannels = 11 + game.MaxAbilities
	carChannels    = 12
	maxChannels    = sharedChannels + game.MaxCars*carChannels

	angleSteps = 256 // to a radian
)

// Picture is one of them.
type Picture [maxChannels]int32

// Show sets what a viewer draws of a state, which has its CarCount.
func (p *Picture) Show(state *game.State) { (&lens{rest: p[:]}).state(state) }

// lens reads or writes a picture's channels in turn, so that one function is the layout for both.
type lens struct {
	rest    []int32
	writing bool
}

func whole[T ~int | ~uint8](l *lens, x *T) {
	if l.writing {
		l.rest[0] = int32(*x)
	} else {
		*x = T(l.rest[0])
	}
	l.rest = l.rest[1:]
}

func (l *lens) scaled(steps float64, all ...*float32) {
	for _, x := range all {
		rounded := int(math.Round(float64(*x) * steps))
		whole(l, &rounded)
		if !l.writing {
			*x = float32(float64(rounded) / steps)
		}
	}
}

func (l *lens) flags(all ...*bool) {
	word := 0
	for i, set := range all {
		if *set {
			word |= 1 << i
		}
	}
	whole(l, &word)
	if !l.writing {
		for i, set := range all {
			*set = word>>i&1 != 0
		}
	}
}

// pads keeps only which are taken, half of them at a time.
func (l *lens) pads(seconds []float32) {
	word := 0
	for i, left := range seconds {
		if left > 0 {
			word |= 1 << i
		}
	}
	whole(l, &word)
	if !l.writing {
		for i := range seconds {
			seconds[i] = float32(word >> i & 1)
		}
	}
}

func (l *lens) state(s *game.State) {
	whole(l, &s.Phase)
	l.scaled(20, &s.PhaseLeft, &s.Clock)
	frozen := s.Ball.FrozenFor > 0
	l.flags(&s.Overtime, &frozen)
	if frozen && !l.writing {
		s.Ball.FrozenFor = 1
	}
	whole(l, &s.Score[game.Blue])
	whole(l, &s.Score[game.Orange])
	l.scaled(1, &s.Ball.Pos.X, &s.Ball.Pos.Y, &s.Ball.Pos.Z)
	l.pads(s.Pads[:game.PadCount/2])
	l.pads(s.Pads[game.PadCount/2:])
	for i := range s.Abilities {
		whole(l, &s.Abilities[i].Kind)
	}
	for seat := range s.CarCount {
		car := &s.Cars[seat]
		pitch, yaw, roll := car.Angles()
		l.scaled(1, &car.Pos.X, &car.Pos.Y, &car.Pos.Z)
		l.scaled(angleSteps, &pitch, &yaw, &roll)
		if !l.writing {
			car.Rotation = game.FromAngles(pitch, yaw, roll)
		}
		l.scaled(1, &car.Boost)
		l.flags(&car.Boosting, &car.Supersonic, &car.Demolished, &car.OnGround)
		whole(l, &car.Effect.Ability)
		l.scaled(1, &car.Effect.Anchor.X, &car.Effect.Anchor.Y, &car.Effect.Anchor.Z)
	}
}

// smooth reports whether a channel is a position or an angle, which is best predicted along a line.
func smooth(channel int) bool {
	if channel >= sharedChannels {
		return (channel-sharedChannels)%carChannels < 6
	}
	return channel >= 6 && channel < 9
}
