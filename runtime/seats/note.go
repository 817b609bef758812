package seats

import "github.com/dugout-bots/dugout/runtime/brain"

// NoteKind says what a Note reports.
type NoteKind uint8

// The kinds of note.
const (
	Decided   NoteKind = iota // an answer took effect; Cost is set
	Late                      // an answer was due and had not come
	Faulted                   // the fallback took the seat; Err is set
	Restarted                 // the brain has it back
	Swapped                   // a new brain has it
)

// String returns the kind's name in lower case.
func (k NoteKind) String() string {
	return [...]string{"decision", "late", "fault", "restart", "swap"}[k]
}

// Note is one thing that happened to a seat.
type Note struct {
	Kind NoteKind
	Identity
	Seat int
	Tick int64
	Cost brain.Cost
	Err  error
}

func (t *Table) notify(kind NoteKind, s *seat, who *Identity, cost brain.Cost, err error) {
	switch kind {
	case Decided:
		s.totals.decisions++
	case Late:
		s.totals.decisions++
		s.totals.late++
	case Faulted:
		s.totals.faults++
		t.config.Log.Warn("brain fault; the fallback drives", "seat", s.index, "tick", t.tick, "brain", who.Brain, "version", who.Version, "cause", err)
	case Restarted:
		t.config.Log.Info("brain restarted", "seat", s.index, "tick", t.tick, "brain", who.Brain, "version", who.Version)
	case Swapped:
		s.totals.swaps++
		t.config.Log.Info("brain swapped", "seat", s.index, "tick", t.tick, "brain", who.Brain, "version", who.Version)
	}
	if t.config.Notify != nil {
		t.note = Note{Kind: kind, Identity: *who, Seat: s.index, Tick: t.tick, Cost: cost, Err: err}
		t.config.Notify(&t.note)
	}
}
