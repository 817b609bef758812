package bots

import (
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/pitch"
)

// arenaPredictor rolls the mapped ball on as Dugout's arena would.
type arenaPredictor struct {
	ball *game.Ball

	// The last prediction serves every seat that decides from the same ball.
	from       game.Ball
	everyTicks int
	path       []game.BallSlice
}

func (p *arenaPredictor) PredictBall(everyTicks int, path []game.BallSlice) {
	if p.from == *p.ball && p.everyTicks == everyTicks && len(p.path) == len(path) {
		copy(path, p.path)
		return
	}
	ball := pitch.NewBall(*p.ball)
	for i := range path {
		for range everyTicks {
			ball.Step()
		}
		path[i] = ball.Slice()
	}
	p.from, p.everyTicks, p.path = *p.ball, everyTicks, append(p.path[:0], path...)
}

// mappedPredictor is a game's own predictor, as brains see it.
type mappedPredictor struct {
	own     game.BallPredictor
	mapping *mapping
}

func (p mappedPredictor) PredictBall(everyTicks int, path []game.BallSlice) {
	p.own.PredictBall(everyTicks, path)
	for i, slice := range path {
		path[i] = game.BallSlice{Pos: p.mapping.point(slice.Pos), Vel: p.mapping.offset(slice.Vel), AngVel: p.mapping.spin(slice.AngVel)}
	}
}

// mappedSurfaces are a game's own surfaces, as recovery sees them. They ignore the shift near a goal.
type mappedSurfaces struct {
	own     game.Surfaces
	mapping *mapping
}

func (s mappedSurfaces) CastRay(origin, direction game.Vec3, length float32) (game.RayHit, bool) {
	along := s.mapping.gameOffset(direction)
	unitsPerUU := along.Length()
	hit, found := s.own.CastRay(s.mapping.gameOffset(origin).Add(s.mapping.centre), along.Unit(), float32(length*unitsPerUU))
	if !found {
		return game.RayHit{}, false
	}
	distance := hit.Distance / unitsPerUU
	return game.RayHit{Pos: origin.Add(direction.Scale(distance)), Normal: s.mapping.normal(hit.Normal).Unit(), Distance: distance}, true
}
