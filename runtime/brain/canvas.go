package brain

import (
	"strings"

	"github.com/dugout-bots/dugout/runtime/game"
)

// What one decision may draw. The rest is cut.
const (
	MaxShapes    = 256
	MaxTextBytes = 4096 // over all its shapes
)

// Colour is written as in CSS: 0xff8000 is orange.
type Colour uint32

// ShapeKind says what a Shape is.
type ShapeKind uint8

// The kinds of shape.
const (
	LineShape ShapeKind = iota + 1
	PointShape
	TextShape
)

// Shape is one thing drawn, in the world's axes.
type Shape struct {
	Kind   ShapeKind
	Colour Colour
	At, To game.Vec3 // only a line has a To
	Text   string
}

// Canvas takes what a brain draws to show its thinking. A decision's drawing
// stands until the next one takes effect, and never reaches the match. Every
// method does nothing on a nil Canvas, so a brain need not check for one.
type Canvas struct {
	// Cut says that something was left out, because it was past the limits or made no sense.
	Cut bool

	shapes    []Shape
	textBytes int
}

// Line draws a line between two points.
func (c *Canvas) Line(from, to game.Vec3, colour Colour) {
	c.Add(Shape{Kind: LineShape, Colour: colour, At: from, To: to})
}

// Point marks a point.
func (c *Canvas) Point(at game.Vec3, colour Colour) {
	c.Add(Shape{Kind: PointShape, Colour: colour, At: at})
}

// Text writes at a point.
func (c *Canvas) Text(at game.Vec3, text string, colour Colour) {
	c.Add(Shape{Kind: TextShape, Colour: colour, At: at, Text: text})
}

// Add draws a shape of any kind.
func (c *Canvas) Add(shape Shape) {
	if c == nil {
		return
	}
	if len(c.shapes) == MaxShapes || shape.Kind < LineShape || shape.Kind > TextShape || !shape.At.IsFinite() || !shape.To.IsFinite() {
		c.Cut = true
		return
	}
	if room := MaxTextBytes - c.textBytes; len(shape.Text) > room {
		shape.Text, c.Cut = shape.Text[:room], true
	}
	shape.Text = strings.ToValidUTF8(shape.Text, "")
	c.shapes, c.textBytes = append(c.shapes, shape), c.textBytes+len(shape.Text)
}

// Shapes returns what has been drawn. The slice is valid until Clear.
func (c *Canvas) Shapes() []Shape {
	if c == nil {
		return nil
	}
	return c.shapes
}

// Clear forgets what has been drawn.
func (c *Canvas) Clear() {
	if c != nil {
		*c = Canvas{shapes: c.shapes[:0]}
	}
}
