package telemetry

import (
	"math/rand/v2"
	"time"

	"github.com/dugout-bots/dugout/runtime/seats"
)

const (
	frameBudget = time.Second / 60
	// marksPerTick are the start of abilities, the start of physics and its end.
	marksPerTick = 3
)

// frame is the timestamps of one frame, and what happened to its seats.
type frame struct {
	lobby string
	tick  int64
	start time.Time
	late  time.Duration // behind its deadline, at the start
	took  time.Duration
	marks []time.Duration // from start
	notes []seats.Note

	forFile, forExport bool
}

func (f *frame) overran() bool { return f.late+f.took > frameBudget }

// Lobby records one lobby's frames, on its loop. A nil one records nothing.
type Lobby struct {
	owner   *Telemetry
	current frame
	traced  bool
	count   int
	notable bool
	series  [8]cachedSeries
}

type cachedSeries struct {
	key    seriesKey
	series *brainSeries
}

// Lobby returns a recorder for the lobby with the given id. Close it afterwards.
func (t *Telemetry) Lobby(id string) *Lobby {
	if t == nil {
		return nil
	}
	// Lobbies start their counts apart, so that their samples do not coincide.
	return &Lobby{owner: t, current: frame{lobby: id}, traced: t.traces(), count: int(t.metrics.lobbies.Add(1) - 1)}
}

// Close takes the lobby out of the count of lobbies.
func (l *Lobby) Close() {
	if l != nil {
		l.owner.metrics.lobbies.Add(-1)
		for seat := range l.series {
			l.series[seat].series.release()
			l.series[seat].series = nil
		}
	}
}

// BeginFrame starts the frame whose first tick is given, late behind its deadline.
func (l *Lobby) BeginFrame(tick int64, late time.Duration) {
	if l != nil {
		f := &l.current
		f.tick, f.start, f.late, f.marks = tick, time.Now(), late, f.marks[:0]
	}
}

// Mark is called three times a tick: before abilities, before physics, and after it.
func (l *Lobby) Mark() {
	if l != nil && l.traced {
		l.current.marks = append(l.current.marks, time.Since(l.current.start))
	}
}

// Note records a decision, a fault or a swap.
func (l *Lobby) Note(note *seats.Note) {
	if l == nil {
		return
	}
	cached := &l.series[note.Seat]
	if key := (seriesKey{note.Name, note.Version, note.Weights, note.Loader}); cached.series == nil || cached.key != key {
		cached.series.release()
		*cached = cachedSeries{key, l.owner.metrics.holdSeries(key)}
	}
	cached.series.count(note)
	if l.traced {
		l.current.notes, l.notable = append(l.current.notes, *note), l.notable || note.Kind != seats.Decided
	}
}

// EndFrame keeps the frame if it is a sample, ran late, or saw a fault, a swap or a late answer.
func (l *Lobby) EndFrame() {
	if l == nil {
		return
	}
	f, t := &l.current, l.owner
	f.took = time.Since(f.start)
	t.metrics.countFrame(f)
	l.count++
	if l.traced {
		t.sample(f, l.notable, l.count)
	}
	f.notes, l.notable = f.notes[:0], false
}

// sample keeps the count-th frame of a lobby, if the file or the exporters want it.
func (t *Telemetry) sample(f *frame, notable bool, count int) {
	wanted := notable || f.overran() || count%t.options.SampleEvery == 0
	f.forFile, f.forExport = wanted && t.file != nil, wanted && t.spans != nil
	if t.sampler.chosen && t.spans != nil {
		f.forExport = rand.Float64() < t.sampler.share
	}
	if f.forFile || f.forExport {
		t.keep(f, notable)
	}
}

// keep queues a copy of the frame. Half the queue is kept for notable ones.
func (t *Telemetry) keep(f *frame, notable bool) {
	var room *frame
	if t.options.Headless {
		room = <-t.free
	} else if notable || f.overran() && len(t.free) > queueFrames/4 || len(t.free) > queueFrames/2 {
		select {
		case room = <-t.free:
		default:
		}
	}
	if room == nil {
		t.metrics.droppedFrames.Add(1)
		return
	}
	marks, notes := append(room.marks[:0], f.marks...), append(room.notes[:0], f.notes...)
	*room = *f
	room.marks, room.notes = marks, notes
	t.kept <- room
}
