package reel

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
	"github.com/dugout-bots/dugout/runtime/simd"
)

// queuedSegments is how far the disk may fall behind a live match.
const queuedSegments = 16

// Recorder writes one game, off the loop. After a failure it only logs the cause; the match goes on.
type Recorder struct {
	table    *seats.Table
	headless bool
	current  *Segment
	held     [game.MaxCars]held // the runs that the segment has yet to be given
	drivers  [game.MaxCars]Driver
	last     Picture
	drawings *func() []Drawing // nil unless they are recorded; a pointer keeps Recorder comparable

	full, spare chan *Segment
	overrun     atomic.Bool
	done        chan error
}

// held is a run of controls that is still going on. Most ticks only count, and so leave the segment's runs alone.
type held struct {
	controls game.Controls
	ticks    int
}

// Start starts the recording of a table's match, with a header in JSON. It closes file.
// A headless match waits for a slow disk; a live one gives up the recording.
func Start(
	file io.WriteCloser, version uint16, header []byte, table *seats.Table, headless bool, log *slog.Logger,
) *Recorder {
	r := &Recorder{
		table: table, headless: headless, current: newSegment(),
		full: make(chan *Segment, queuedSegments), spare: make(chan *Segment, 1), done: make(chan error, 1),
	}
	go func() {
		err := r.write(file, appendBlock(binary.LittleEndian.AppendUint16([]byte(Magic), version), HeaderBlock, header), log)
		if err != nil {
			log.Error("the recording has stopped; the match goes on", "cause", err)
		}
		for range r.full { //nolint:revive // drained, so that the loop never waits
		}
		r.done <- errors.Join(err, file.Close())
	}()
	return r
}

// KeepOpen returns a writer for Start that it does not really close.
func KeepOpen(to io.Writer) io.WriteCloser { return keptOpen{to} }

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

// payloads is room to lay a segment out. The recorders share it, so it is still in the cache.
var payloads = sync.Pool{New: func() any { return new([]byte) }}

func (r *Recorder) write(file io.Writer, out []byte, log *slog.Logger) error {
	noteCut := sync.OnceFunc(func() {
		log.Warn("there is more drawing than a replay holds, so some is left out; this is not logged again")
	})
	for size := 0; ; {
		size += len(out)
		if size > MaxFileBytes-maxBlockBytes {
			return fmt.Errorf("a replay may have at most %d MiB", MaxFileBytes>>20)
		}
		if _, err := file.Write(out); err != nil {
			return err
		}
		s, more := <-r.full
		if !more {
			break
		}
		var cut bool
		s.Notes.Sketches, cut = thin(s.Notes.Sketches)
		if cut {
			noteCut()
		}
		payload := payloads.Get().(*[]byte)
		*payload = s.appendTo((*payload)[:0])
		out = appendBlock(out[:0], SegmentBlock, *payload)
		payloads.Put(payload)
		select {
		case r.spare <- s:
		default:
		}
	}
	if r.overrun.Load() {
		return errors.New("the disk is too slow")
	}
	_, err := file.Write(appendBlock(nil, EndBlock, nil))
	return err
}

// Add takes the state after a tick, with the controls and the change that led to it, and the game's hash.
func (r *Recorder) Add(state *game.State, controls *[game.MaxCars]game.Controls, hash uint64, change Change) {
	s := r.current
	if s == nil {
		return
	}
	s.cars = state.CarCount
	r.noteChanges(state, change)
	for seat := range s.cars {
		run := &r.held[seat]
		if run.controls != controls[seat] {
			r.endRun(seat)
			run.controls = controls[seat]
		}
		run.ticks++
	}
	s.Hash = hash
	s.Checks = append(s.Checks, uint16(s.Hash))
	if len(s.Checks)%PictureTicks == 0 || len(s.Checks) == 1 || state.Phase == game.Ended {
		(&lens{r.last[:], true}).state(state)
	}
	if len(s.Checks)%PictureTicks == 0 {
		s.Pictures = append(s.Pictures, r.last)
		if r.drawings != nil {
			s.Notes.Sketches = append(s.Notes.Sketches, Sketch{len(s.Checks), (*r.drawings)()})
		}
	}
	if len(s.Checks) == SegmentTicks {
		r.flush()
	}
}

// Prefetch starts to bring what Add uses into the cache.
func (r *Recorder) Prefetch() {
	simd.PrefetchFields(&r.table, &r.held)
	simd.Prefetch(r.current)
}

func (r *Recorder) endRun(seat int) {
	if run := &r.held[seat]; run.ticks > 0 {
		r.current.Controls[seat] = append(r.current.Controls[seat], Run{run.ticks, pack(&run.controls)})
		run.ticks = 0
	}
}

// handOver gives the segment in hand to the writer.
func (r *Recorder) handOver() {
	for seat := range r.held {
		r.endRun(seat)
	}
	r.full <- r.current
}

func (r *Recorder) noteChanges(state *game.State, change Change) {
	s := r.current
	if change.At = len(s.Checks); change.Changed != 0 || change.State != nil {
		s.Notes.Changes = append(s.Notes.Changes, change)
	}
	if change.Changed == 0 && len(s.Checks)%PictureTicks != 0 {
		return
	}
	// Each segment starts with every driver, so that a viewer can seek.
	for seat := range s.cars {
		status := r.table.Status(seat)
		now := Driver{
			Seat: seat, Brain: status.Brain, Version: status.Version, Loader: string(status.Loader),
			Owner: string(status.Owner), Role: status.Role,
		}
		if now != r.drivers[seat] || len(s.Checks) == 0 {
			r.drivers[seat], now.Tick = now, state.Tick-1
			s.Notes.Drivers = append(s.Notes.Drivers, now)
		}
	}
}

func (r *Recorder) flush() {
	if !r.headless && len(r.full) == cap(r.full) {
		r.current = nil
		r.overrun.Store(true)
		close(r.full)
		return
	}
	r.handOver()
	select {
	case s := <-r.spare:
		r.current, s.Checks, s.Pictures, s.Notes = s, s.Checks[:0], s.Pictures[:0],
			Notes{Drivers: s.Notes.Drivers[:0], Changes: s.Notes.Changes[:0]}
		for seat := range s.Controls {
			s.Controls[seat] = s.Controls[seat][:0]
		}
	default:
		r.current = newSegment()
	}
}

// Close finishes the file, and returns whatever went wrong with it. No tick may follow.
func (r *Recorder) Close() error {
	if s := r.current; s != nil {
		if len(s.Pictures) < picturesIn(len(s.Checks)) {
			s.Pictures = append(s.Pictures, r.last)
		}
		if len(s.Checks) > 0 {
			r.handOver()
		}
		close(r.full)
	}
	return <-r.done
}
