// Package costs keeps what a lobby's last minute cost: each decision, each second's frames, and the worst frames
// whole. It is fed the frames from which package telemetry builds its spans. The loop only appends to rings, and
// whoever reads works out the figures. It is not part of the API.
package costs

import (
	"slices"
	"time"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
	"github.com/dugout-bots/dugout/runtime/simd"
	"github.com/dugout-bots/dugout/runtime/telemetry"
)

const (
	// windowSeconds is how far back a log goes. The second in hand is the last of them.
	windowSeconds = 60
	// A spike is the worst frame of a spell.
	spellSeconds = 5
	keptSpells   = windowSeconds/spellSeconds + 1
	// usualSamples is a minute of a brain that decides on every fourth tick, and mostSamples of one that decides
	// on every tick. Such a brain in a lobby that is sped up has less.
	usualSamples, mostSamples = 1 << 11, 1 << 13
	keptStints                = 8
	pendingSamples            = 24
)

// Log is one lobby's. Its owner must not read it while it adds to it.
type Log struct {
	// A lobby's memory has left the cache by its next frame, so a routine frame touches only these first fields.
	origin       time.Time
	present      second
	spikeWeight  time.Duration // of the present spell
	pendingCount int
	pending      [pendingSamples]seatSample // that are not yet in their seats' rings

	seconds [windowSeconds]second
	// firstSamples is, for each second and seat, how many samples came before.
	firstSamples [windowSeconds][game.MaxCars]int64
	spikes       [keptSpells]spike
	seats        []seatLog
}

// second is the frames that began in one.
type second struct {
	number        int64 // from the log's origin
	frames, late  int
	total, worst  time.Duration
	worstLateness time.Duration
}

type seatSample struct {
	seat   uint8
	sample sample
}

type spike struct {
	spell  int64
	weight time.Duration // 0 if there is none
	seat   int           // whose decision is most of that, or −1
	frame  telemetry.Frame
}

type seatLog struct {
	sampleCount, stintCount int64
	oldestSample            int64    // of the window
	samples                 []sample // a ring
	stints                  [keptStints]stint
}

// stint is one brain's time in a seat.
type stint struct {
	who          seats.Identity
	began        time.Duration // from the log's origin
	firstSample  int64
	budget       time.Duration
	late, faults int // in all of it
}

// NewLog returns one with all the memory that it will need, but for a seat whose brain decides unusually often.
func NewLog(seatCount int, now time.Time) *Log {
	l := &Log{origin: now, seats: make([]seatLog, seatCount)}
	for i := range l.spikes {
		l.spikes[i].frame = telemetry.NewFrame(seatCount)
	}
	for seat := range l.seats {
		l.seats[seat].samples = make([]sample, usualSamples)
	}
	return l
}

// Prefetch starts to bring what Add uses into the cache.
func (l *Log) Prefetch() { simd.PrefetchFields(&l.origin, &l.pending) }

// Add takes in a frame.
func (l *Log) Add(f *telemetry.Frame) {
	at := max(f.Start.Sub(l.origin), 0)
	s := &l.present
	if number := int64(at / time.Second); number != s.number {
		l.beginSecond(number)
	}
	if !f.Routine || l.pendingCount+len(f.Notes) > pendingSamples {
		l.settle()
	}
	cost, dearest, dearestSeat := f.Took, time.Duration(0), -1
	for i := range f.Notes {
		note := &f.Notes[i]
		took := note.Cost.Total()
		if f.Routine {
			l.pending[l.pendingCount] = seatSample{uint8(note.Seat), sampleOf(took)}
			l.pendingCount++
		} else {
			l.seats[note.Seat].add(note, at)
		}
		cost += took - note.Waited // the frame's own time has the wait in it
		if note.Kind == seats.Late {
			took = note.Budget // at least
		}
		if took > dearest {
			dearest, dearestSeat = took, note.Seat
		}
	}
	s.frames++
	s.total, s.worst, s.worstLateness = s.total+cost, max(s.worst, cost), max(s.worstLateness, f.Late)
	if f.Overran() {
		s.late++
	}

	if weight := max(cost, dearest); weight > l.spikeWeight {
		if 2*dearest < weight {
			dearestSeat = -1
		}
		spell := s.number / spellSeconds
		kept := &l.spikes[spell%keptSpells]
		kept.spell, kept.weight, kept.seat, l.spikeWeight = spell, weight, dearestSeat, weight
		kept.frame.CopyFrom(f)
	}
}

func (l *Log) beginSecond(number int64) {
	l.settle()
	if number/spellSeconds != l.present.number/spellSeconds {
		l.spikeWeight = 0
	}
	l.present = second{number: number}
	for seat := range l.seats {
		s := &l.seats[seat]
		l.firstSamples[number%windowSeconds][seat], s.oldestSample = s.sampleCount, l.firstSamples[(number+1)%windowSeconds][seat]
	}
}

// settle brings the rings up to date.
func (l *Log) settle() {
	for _, next := range l.pending[:l.pendingCount] {
		l.seats[next.seat].append(next.sample)
	}
	l.seconds[l.present.number%windowSeconds], l.pendingCount = l.present, 0
}

func (s *seatLog) add(note *seats.Note, at time.Duration) {
	present := &s.stints[max(s.stintCount-1, 0)%keptStints]
	if s.stintCount == 0 || note.Kind == seats.Swapped || !sameBrain(&present.who, &note.Identity) {
		if note.Kind == seats.Belated { // from a brain that has since left the seat
			return
		}
		present = &s.stints[s.stintCount%keptStints]
		*present = stint{who: note.Identity, began: at, firstSample: s.sampleCount}
		s.stintCount++
	}
	present.budget = max(present.budget, note.Budget)
	switch note.Kind {
	case seats.Decided, seats.Belated:
		s.append(sampleOf(note.Cost.Total()))
	case seats.Late:
		present.late++
		s.append(lateSample)
	case seats.Faulted:
		present.faults++
		s.append(faultSample)
	}
}

func (s *seatLog) append(next sample) {
	if len(s.samples) == usualSamples && s.sampleCount-s.oldestSample >= usualSamples {
		s.samples = slices.Repeat(s.samples, mostSamples/usualSamples) // so each is where the longer ring has it
	}
	s.samples[s.sampleCount&int64(len(s.samples)-1)] = next
	s.sampleCount++
}

func sameBrain(a, b *seats.Identity) bool {
	return a.Brain == b.Brain && a.Version == b.Version && a.Weights == b.Weights
}

// Spike returns a copy of the frame that Spike.ID names, or nil once it has been forgotten.
func (l *Log) Spike(id int64) *telemetry.Frame {
	if id < 0 || l.spikes[id%keptSpells].spell != id || l.spikes[id%keptSpells].weight == 0 {
		return nil
	}
	var copied telemetry.Frame
	copied.CopyFrom(&l.spikes[id%keptSpells].frame)
	return &copied
}
