package telemetry

import (
	"time"

	"go.opentelemetry.io/otel/attribute"

	"github.com/dugout-bots/dugout/runtime/seats"
)

// span is a node of a frame's tree, as every sink sees it.
type span struct {
	name       string
	start      time.Time
	took       time.Duration
	seat       int // −1 for the frame's own work
	attributes []attribute.KeyValue
	err        error
	children   []span
}

func (f *frame) tree() span {
	lobby := attribute.String("lobby", f.lobby)
	root := span{name: "frame", start: f.start, took: f.took, seat: -1, attributes: []attribute.KeyValue{
		lobby, attribute.Int64("tick", f.tick), attribute.Bool("late", f.overran()), attribute.Int64("lateness_us", f.late.Microseconds()),
	}}
	for i := 0; i+marksPerTick <= len(f.marks); i += marksPerTick {
		for j, name := range [...]string{"abilities", "physics"} {
			from, to := f.marks[i+j], f.marks[i+j+1]
			root.children = append(root.children, span{name: name, start: f.start.Add(from), took: to - from, seat: -1, attributes: []attribute.KeyValue{lobby}})
		}
	}
	for i := range f.notes {
		note := &f.notes[i]
		child := span{name: note.Kind.String(), start: f.start, seat: note.Seat, err: note.Err, attributes: []attribute.KeyValue{
			lobby, attribute.Int("seat", note.Seat), attribute.Int64("tick", note.Tick),
			attribute.String("brain", note.Brain), attribute.String("version", note.Version), attribute.String("loader", string(note.Loader)),
		}}
		if note.Kind == seats.Decided {
			child.addSteps(note)
		}
		root.children = append(root.children, child)
	}
	return root
}

// addSteps gives a decision its true time, which is before that of the frame in
// which it takes effect. Transport happens at both ends, and is drawn at the last.
func (s *span) addSteps(note *seats.Note) {
	cost := &note.Cost
	s.start = cost.Start
	for i, took := range [...]time.Duration{cost.Observe, cost.Infer, cost.Choose, cost.Transport} {
		name := [...]string{"observe", "infer", "choose", "transport"}[i]
		s.children = append(s.children, span{name: name, start: s.start.Add(s.took), took: took, seat: s.seat, attributes: s.attributes})
		s.took += took
	}
}
