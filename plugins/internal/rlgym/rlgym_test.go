package rlgym

import (
	"testing"

	"github.com/dugout-bots/dugout/runtime/game"
)

func TestPadOrder(t *testing.T) {
	for i, want := range map[int]game.Vec3{
		3:  {X: -3072, Y: -4096, Z: 73},
		13: {Y: -1024, Z: 70},
		14: {X: 2048, Y: -1036, Z: 70},
		19: {X: -2048, Y: 1036, Z: 70},
		20: {Y: 1024, Z: 70},
		27: {X: -940, Y: 3310, Z: 70},
	} {
		if got := Pad(i).Pos; got != want {
			t.Errorf("pad %d is at %v, want %v", i, got, want)
		}
	}
}

func TestOrangeSeesAHalfTurn(t *testing.T) {
	v := game.Vec3{X: 1, Y: 2, Z: 3}
	if blue, orange := TeamFrame(game.Blue, v), TeamFrame(game.Orange, v); blue != v || orange != (game.Vec3{X: -1, Y: -2, Z: 3}) {
		t.Errorf("blue sees %v and orange %v", blue, orange)
	}
}
