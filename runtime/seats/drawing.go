package seats

import (
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// drawForTicks is how long after a look a seat's brain is still given a canvas.
const drawForTicks = game.TickHz

// drawing is what a seat's brain has drawn.
type drawing struct {
	shown      *brain.Canvas // from the decision in effect
	wantedTill int64         // a tick
	cutLogged  bool
}

// Drawing returns what a seat's brain drew for the decision in effect, until the
// next tick. Brains are given a canvas only for a second after each call, so the
// first call finds nothing, and nothing is drawn while nobody looks.
func (t *Table) Drawing(seat int) []brain.Shape {
	s := &t.seats[seat]
	s.drawing.wantedTill = t.tick + drawForTicks
	if s.owner() != OwnerBrain {
		return nil
	}
	return s.drawing.shown.Shapes()
}

// offerCanvas gives a question an empty canvas if someone is looking, and otherwise none.
func (t *Table) offerCanvas(s *seat, obs *brain.Observation) {
	switch {
	case t.tick >= s.drawing.wantedTill:
		obs.Canvas = nil
	case obs.Canvas == nil:
		obs.Canvas = new(brain.Canvas)
	default:
		obs.Canvas.Clear()
	}
}

// showCanvas takes an answer's canvas, and leaves the old one in its place to be used again.
func (t *Table) showCanvas(s *seat, obs *brain.Observation) {
	d := &s.drawing
	d.shown, obs.Canvas = obs.Canvas, d.shown
	if d.shown == nil || !d.shown.Cut || d.cutLogged {
		return
	}
	t.config.Log.Warn("a drawing was cut: it is too large, or has a point that is not a number; this is not logged again",
		"seat", s.index, "tick", t.tick, "brain", s.active.who.Brain, "max_shapes", brain.MaxShapes, "max_text_bytes", brain.MaxTextBytes)
	for i := range t.seats {
		t.seats[i].drawing.cutLogged = true
	}
}
