package main

import (
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// chaser drives at the ball.
type chaser struct{}

func newChaser(brain.Setup) (brain.Brain, error) { return chaser{}, nil }

// Info asks for the standard stages, one of which fires abilities by their rules.
func (chaser) Info() brain.Info {
	return brain.Info{Name: "chaser", EveryTicks: 8, DelayTicks: 7, Stages: brain.Standard}
}

func (chaser) Decide(obs *brain.Observation) game.Controls {
	return game.Controls{Throttle: 1, Steer: game.Clamp(3*obs.Car().SteerAngle(obs.State.Ball.Pos), -1, 1)}
}
