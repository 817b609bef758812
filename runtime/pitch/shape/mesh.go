package shape

import "github.com/dugout-bots/dugout/runtime/game"

// Quad is one flat piece of the surface, for drawing.
type Quad struct {
	Corners [4]vec
	Normal  vec
}

// Quads returns the stored quarter's ramps, walls and net, without the floor and the ceiling.
func Quads() []Quad {
	var quads []Quad
	for i := range faces {
		if f := &faces[i]; f.sector != nil {
			quad := Quad{f.corners(), f.normal}
			for j, p := range quad.Corners {
				quad.Corners[j] = vec{X: max(p.X, 0), Y: max(p.Y, 0), Z: p.Z}
			}
			quads = append(quads, quad)
		}
	}
	upright := func(normal vec, x0, y0, x1, y1, bottom, top float32) Quad {
		return Quad{[4]vec{
			vec{X: x0, Y: y0, Z: bottom}.Scale(UU), vec{X: x1, Y: y1, Z: bottom}.Scale(UU),
			vec{X: x1, Y: y1, Z: top}.Scale(UU), vec{X: x0, Y: y0, Z: top}.Scale(UU),
		}, normal}
	}
	const post = goalHalfWidth + lipSize
	return append(quads,
		upright(vec{X: -1}, game.SideWallX, 0, game.SideWallX, 3584, 256, wallTop),
		upright(vec{Y: -1}, post, game.BackWallY, backFilletX, game.BackWallY, netRadius, wallTop),
		upright(vec{Y: -1}, 0, game.BackWallY, post, game.BackWallY, game.GoalHeight+lipSize, wallTop),
		upright(vec{X: -1}, goalHalfWidth, mouthY, goalHalfWidth, 5800, netRadius, 420))
}
