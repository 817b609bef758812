package main

import "github.com/dugout-bots/dugout/runtime/game"

// world is flat: cars slide where they point, and the ball rolls and rebounds.
type world struct {
	game.State
	kicks int
}

func newWorld() *world {
	w := &world{State: game.State{CarCount: 2, Ball: game.Ball{Pos: game.Vec3{Z: game.BallRestZ}}}}
	for _, team := range []game.Team{game.Blue, game.Orange} {
		w.Cars[team] = game.Car{Team: team, Pos: team.OwnGoal().Scale(0.6), Rotation: game.FromAngles(0, team.AttackSign(), 0), OnGround: true}
	}
	return w
}

func (w *world) step(controls []game.Controls) {
	const topSpeed, turnRate, reach = 1400, 2.5, 200 // uu/s, rad/s, uu
	for seat := range w.CarCount {
		car := &w.Cars[seat]
		_, yaw, _ := car.Angles()
		car.Rotation = game.FromAngles(0, yaw+controls[seat].Steer*turnRate*game.TickSeconds, 0)
		car.Vel = car.Forward.Scale(car.Vel.Dot(car.Forward) + controls[seat].Throttle*topSpeed*game.TickSeconds).Limit(topSpeed)
		car.Pos = car.Pos.Add(car.Vel.Scale(game.TickSeconds))
		if away := w.Ball.Pos.Sub(car.Pos).Flat(); away.Length() < reach && w.Ball.Vel.Dot(away) <= 0 {
			w.Ball.Vel = away.Unit().Scale(topSpeed)
			w.kicks++
		}
	}
	w.Ball = roll(w.Ball)
	w.Tick++
}

func roll(ball game.Ball) game.Ball {
	ball.Pos, ball.Vel = ball.Pos.Add(ball.Vel.Scale(game.TickSeconds)), ball.Vel.Scale(0.995)
	if game.Abs(ball.Pos.X) > game.SideWallX || game.Abs(ball.Pos.Y) > game.BackWallY {
		ball.Vel = ball.Pos.Flat().Unit().Scale(-ball.Vel.Length())
	}
	return ball
}

// PredictBall implements game.BallPredictor.
func (w *world) PredictBall(everyTicks int, path []game.BallSlice) {
	ball := w.Ball
	for i := range path {
		for range everyTicks {
			ball = roll(ball)
		}
		path[i] = game.BallSlice{Pos: ball.Pos, Vel: ball.Vel}
	}
}
