// Package rlgym holds the conventions that policies trained in RLGym share.
package rlgym

import "github.com/dugout-bots/dugout/runtime/game"

// TeamFrame returns a position or direction as the team sees it. Every policy
// attacks +y, so orange sees the field after a half turn about z.
func TeamFrame(team game.Team, v game.Vec3) game.Vec3 {
	if team == game.Blue {
		return v
	}
	return game.Vec3{X: -v.X, Y: -v.Y, Z: v.Z}
}

// StatePad returns the index in State.Pads of the pad that is i-th in RLGym's
// order. The two orders differ by two swaps.
func StatePad(i int) int {
	switch i {
	case 13, 19:
		return i + 1
	case 14, 20:
		return i - 1
	}
	return i
}

// misplacedPad is 2 uu further up the field in RLGym's table than in the game.
const misplacedPad = 27

// Pad returns the i-th pad in RLGym's order, at the place that RLGym gives it.
func Pad(i int) game.Pad {
	pad := game.PadAt(StatePad(i))
	if i == misplacedPad {
		pad.Pos.Y += 2
	}
	return pad
}

// Flag returns 1 for true and 0 for false.
func Flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}
