package arena

import "github.com/dugout-bots/dugout/runtime/game"

// horizonTicks is how much of a path is remembered: six seconds and a little.
const horizonTicks = 6*game.TickHz + 16

// Predictor says where a world's ball will go if no car touches it, to the bit.
// While the ball stays on the last path, only that path's end is new work.
type Predictor struct {
	world *World
	// known[t % horizonTicks] is the ball at the world's tick t, from first to last.
	known       [horizonTicks]motion
	first, last int64
	end         ball // at last
}

type motion struct {
	pos, vel, spin vec
	heldTicks      int32
}

func (b *ball) motion() motion { return motion{b.pos, b.vel, b.spin, int32(b.heldTicks)} }

func (m *motion) slice() game.BallSlice {
	return game.BallSlice{Pos: toUU(m.pos), Vel: toUU(m.vel), AngVel: m.spin}
}

// NewPredictor returns a predictor that follows w as it changes.
func NewPredictor(w *World) *Predictor { return &Predictor{world: w, last: -1} }

// PredictBall implements game.BallPredictor.
func (p *Predictor) PredictBall(everyTicks int, path []game.BallSlice) {
	now, current := p.world.ticks, p.world.ball.motion()
	if now < p.first || now > p.last || p.known[now%horizonTicks] != current {
		p.first, p.last, p.end, p.known[now%horizonTicks] = now, now, p.world.ball, current
	}
	for i := range path {
		tick := now + int64((i+1)*max(everyTicks, 0))
		for p.last < tick {
			p.end.stepAlone()
			p.last++
			p.known[p.last%horizonTicks] = p.end.motion()
		}
		path[i] = p.known[tick%horizonTicks].slice()
	}
	p.first = max(p.first, p.last-horizonTicks+1)
}
