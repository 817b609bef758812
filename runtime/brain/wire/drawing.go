package wire

import (
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// A drawing is a word of flags and then shapes, each followed by its text. Only
// a host that has asked for one accepts it, and a plugin may leave it out.
const drawingHeadBytes, shapeBytes = 4, 36

func (c *cursor) shape(s *brain.Shape, textBytes *int) {
	integer(c, &s.Kind)
	c.u32((*uint32)(&s.Colour))
	places := [...]float32{s.At.X, s.At.Y, s.At.Z, s.To.X, s.To.Y, s.To.Z}
	plain(c, places[:])
	s.At, s.To = game.Vec3{X: places[0], Y: places[1], Z: places[2]}, game.Vec3{X: places[3], Y: places[4], Z: places[5]}
	integer(c, textBytes)
}

func appendDrawing(message []byte, canvas *brain.Canvas) []byte {
	if canvas == nil || len(canvas.Shapes()) == 0 && !canvas.Cut {
		return message
	}
	message, c := extend(message, drawingHeadBytes)
	c.flags(&canvas.Cut)
	for _, shape := range canvas.Shapes() {
		textBytes := len(shape.Text)
		message, c = extend(message, shapeBytes)
		c.shape(&shape, &textBytes)
		message = append(message, shape.Text...)
	}
	return message
}

// readDrawing cuts what is malformed. It is never a fault, which would let a viewer change the match.
func readDrawing(message []byte, canvas *brain.Canvas) {
	canvas.Clear()
	c := cursor{rest: message}
	if len(c.rest) >= drawingHeadBytes {
		c.flags(&canvas.Cut)
	}
	for len(c.rest) >= shapeBytes {
		var shape brain.Shape
		var textBytes int
		c.shape(&shape, &textBytes)
		if uint(textBytes) > uint(len(c.rest)) {
			canvas.Cut = true
			return
		}
		shape.Text, c.rest = string(c.rest[:textBytes]), c.rest[textBytes:]
		canvas.Add(shape)
	}
	if len(c.rest) > 0 {
		canvas.Cut = true
	}
}
