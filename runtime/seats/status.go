package seats

import (
	"math"
	"math/bits"
	"time"

	"github.com/dugout-bots/dugout/runtime/brain"
)

// Identity says who made a decision.
type Identity struct {
	Brain   string // its spec, or a pilot's name
	Name    string // from its handshake
	Version string // a content hash
	Loader  brain.Loader
}

// Owner is who drives a seat. There is exactly one at every tick.
type Owner string

// The owners.
const (
	OwnerBrain    Owner = "brain"
	OwnerFallback Owner = "fallback"
	OwnerPilot    Owner = "pilot"
)

// Status is a seat's present driver and its totals so far.
type Status struct {
	Identity
	Owner    Owner
	Swapping bool // a brain is installed and waits for a decision boundary

	Decisions, Late, Faults, Swaps int
	// Ticks of live play, and those in which the driver's own action reached the car.
	LiveTicks, PlayedTicks int
}

// Status describes a seat.
func (t *Table) Status(seat int) Status {
	s := &t.seats[seat]
	status := s.totals
	status.Identity, status.Owner, status.Swapping = s.identity(), s.owner(), s.next != nil
	return status
}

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
		s.totals.Decisions++
	case Late:
		s.totals.Decisions++
		s.totals.Late++
	case Faulted:
		s.totals.Faults++
		t.config.Log.Warn("brain fault; the fallback drives", "seat", s.index, "tick", t.tick, "brain", who.Brain, "version", who.Version, "cause", err)
	case Restarted:
		t.config.Log.Info("brain restarted", "seat", s.index, "tick", t.tick, "brain", who.Brain, "version", who.Version)
	case Swapped:
		s.totals.Swaps++
		t.config.Log.Info("brain swapped", "seat", s.index, "tick", t.tick, "brain", who.Brain, "version", who.Version)
	}
	if t.config.Notify != nil {
		t.note = Note{Kind: kind, Identity: *who, Seat: s.index, Tick: t.tick, Cost: cost, Err: err}
		t.config.Notify(&t.note)
	}
}

// Histogram counts durations in fixed memory, to within about 3%.
type Histogram struct {
	counts [histogramOctaves << histogramBits]uint32
	total  int64
}

const histogramBits, histogramOctaves = 4, 32

// Add counts a duration.
func (h *Histogram) Add(d time.Duration) {
	ns := uint64(max(d, 0))
	shift := max(bits.Len64(ns)-histogramBits-1, 0)
	if bucket := &h.counts[min(shift<<histogramBits+int(ns>>shift), len(h.counts)-1)]; *bucket < math.MaxUint32 {
		*bucket++
		h.total++
	}
}

// Merge adds all that other has counted.
func (h *Histogram) Merge(other *Histogram) {
	for i, count := range &other.counts {
		count = min(count, math.MaxUint32-h.counts[i])
		h.counts[i] += count
		h.total += int64(count)
	}
}

// Count returns the number of durations.
func (h *Histogram) Count() int64 { return h.total }

// Quantile returns the duration that the given share, from 0 to 1, does not exceed.
func (h *Histogram) Quantile(share float64) time.Duration {
	left := int64(math.Ceil(share * float64(h.total)))
	for i, count := range &h.counts {
		if left -= int64(count); left <= 0 && count > 0 {
			shift := max(i>>histogramBits-1, 0)
			return time.Duration((i-shift<<histogramBits)<<shift + 1<<shift/2)
		}
	}
	return 0
}
