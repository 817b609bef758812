package main

import (
	"math"
	"testing"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// A brain is plain Go, so a test can hand it any state.
func TestItSteersTowardsTheBall(t *testing.T) {
	driver, err := newBot(brain.Setup{})
	if err != nil {
		t.Fatal(err)
	}
	for _, ballX := range []float32{-1500, 1500} {
		obs := &brain.Observation{State: game.State{CarCount: 1}}
		obs.State.Ball.Pos = game.Vec3{X: ballX, Y: 1000, Z: game.BallRestZ}
		*obs.Car() = game.Car{Pos: game.Vec3{Y: -2000, Z: game.CarRestZ}, Rotation: game.FromAngles(0, math.Pi/2, 0), OnGround: true}

		controls := driver.Decide(obs)
		if controls.Throttle <= 0 || controls.Steer*obs.Car().SteerAngle(obs.State.Ball.Pos) <= 0 {
			t.Errorf("with the ball at x = %v, the controls are %+v", ballX, controls)
		}
	}
}
