package rlbot

import (
	"cmp"
	"time"

	"github.com/dugout-bots/dugout/host/match"
	"github.com/dugout-bots/dugout/runtime/game"
)

// Ticked sends the tick to every ready client, and takes in their state setting. Call it after each tick.
func (s *Session) Ticked(g *match.Game, input *match.Input) {
	s.packer.follow(g)
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	if s.server.session != s {
		return
	}
	s.tick = g.State.Tick
	for i := range s.wishes {
		s.wishes[i].grant(s.playing.Edit())
	}
	s.wishes = s.wishes[:0]
	if s.tick%int64(game.TickHz/s.settings.Rate) != 0 && g.State.Phase != game.Ended {
		return
	}
	s.prediction, s.packet = s.prediction[:0], s.packet[:0]
	for _, c := range s.server.connections {
		if c.ready && c.greeted {
			s.sendTick(c, g, input)
		}
	}
}

// sendTick encodes each message at most once a tick, and only if it is wanted.
func (s *Session) sendTick(c *connection, g *match.Game, input *match.Input) {
	if len(s.packet) == 0 {
		for seat := range s.match.Players {
			player := &s.match.Players[seat]
			s.packer.names[seat], s.packer.isHuman[seat] = cmp.Or(player.Name, "Dugout"), player.Kind == Human
		}
		s.packet = s.packer.appendPacket(s.packet, g, &input.Controls)
	}
	var prediction []byte
	if c.wantsPrediction {
		if len(s.prediction) == 0 {
			s.prediction = s.packer.appendPrediction(s.prediction, g)
		}
		prediction = s.prediction
	}
	for _, p := range c.places {
		if p.askedAt.IsZero() {
			p.askedAt = time.Now()
		}
	}
	c.sendTick(prediction, s.packet)
}

func (d *desired) grant(edit *match.Edit) {
	pos, angles, vel, spin, boost := &d.parts[0], &d.parts[1], &d.parts[2], &d.parts[3], &d.parts[4]
	if d.seat < 0 {
		ball := &edit.State.Ball
		*ball, edit.Ball = game.Ball{Pos: pos.over(ball.Pos), Vel: vel.over(ball.Vel), AngVel: spin.over(ball.AngVel)}, true
		return
	}
	if d.seat >= edit.State.CarCount {
		return
	}
	car := &edit.State.Cars[d.seat]
	moved := game.Car{
		Pos: pos.over(car.Pos), Vel: vel.over(car.Vel), AngVel: spin.over(car.AngVel), Rotation: car.Rotation,
		Boost: boost.over(game.Vec3{X: car.Boost}).X,
	}
	if angles.present != [3]bool{} {
		pitch, yaw, roll := car.Angles()
		wanted := angles.over(game.Vec3{X: pitch, Y: yaw, Z: roll})
		moved.Rotation = game.FromAngles(wanted.X, wanted.Y, wanted.Z)
	}
	if moved.Pos == car.Pos && moved.Rotation == car.Rotation { // a refill or a push leaves a jump or a wreck as it is
		car.Vel, car.AngVel, car.Boost = moved.Vel, moved.AngVel, moved.Boost
	} else {
		*car = moved
	}
	edit.Cars = edit.Cars.With(d.seat)
}
