package costs_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dugout-bots/dugout/host/serve/costs"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
	"github.com/dugout-bots/dugout/runtime/telemetry"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

// lobby feeds a log on a made-up clock.
type lobby struct {
	*costs.Log
	now time.Time
}

func newLobby() *lobby {
	now := time.Now()
	return &lobby{costs.NewLog(2, now), now}
}

func (l *lobby) frame(notes ...seats.Note) {
	l.Add(&telemetry.Frame{Start: l.now, Took: 10 * time.Microsecond, Notes: notes})
	l.now = l.now.Add(time.Second / 50)
}

// play has a brain decide in every frame.
func (l *lobby) play(seconds, seat int, name string, took time.Duration) {
	for range 50 * seconds {
		l.frame(note(seats.Decided, seat, name, took))
	}
}

func note(kind seats.NoteKind, seat int, name string, took time.Duration) seats.Note {
	return seats.Note{
		Kind: kind, Seat: seat, Identity: seats.Identity{Brain: name, Version: "v"},
		Cost: brain.Cost{Start: time.Now(), Choose: took}, Timing: seats.Timing{Budget: 50 * time.Millisecond},
	}
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	kit.Within(t, what, got, want*0.999, want*1.001)
}

func TestANewBrainStartsItsOwnFigures(t *testing.T) {
	l := newLobby()
	l.play(200, 1, "old", time.Millisecond) // the rings go round
	l.frame(note(seats.Late, 1, "old", 0), note(seats.Faulted, 1, "old", 0))
	l.frame(note(seats.Swapped, 1, "new", 0), note(seats.Belated, 1, "old", time.Second))
	l.play(10, 1, "new", 20*time.Microsecond)
	stints := l.Minute(l.now).Lobby().Seats[1]
	kit.Equal(t, "the stints", len(stints), 2)
	old, fresh := stints[0], stints[1]
	kit.Equal(t, "the old brain's", [3]int{old.Decisions, old.Late, old.Faults}, [3]int{49 * 50, 1, 1})
	kit.Equal(t, "the new brain's", [4]int{fresh.Decisions, fresh.Late, fresh.TotalLate, fresh.TotalFaults}, [4]int{500})
	near(t, "the old median", old.MedianUS, 1000)
	near(t, "the new worst", fresh.WorstUS, 20)
	near(t, "the swap", *fresh.SwappedSecondsAgo, 10.02)
	kit.Equal(t, "the new line before the swap", fresh.Series.MedianUS[48], nil)
	near(t, "its p99 just after", *fresh.Series.P99US[49], 20)
	kit.Equal(t, "the fault's second", slices.Index(old.Series.Faults[:], 1), 49)

	later := l.Minute(l.now.Add(time.Hour)).Lobby()
	kit.Equal(t, "an hour on", fmt.Sprint(len(later.Seats[1]), later.Seats[1][0].Decisions, len(later.Spikes)), "1 0 0")
}

func TestABrainThatSpeedsUpLosesNoneOfItsMinute(t *testing.T) {
	l := newLobby()
	for range 100 { // the short ring goes round
		l.now = l.now.Add(time.Second / 2)
		for range 25 {
			l.frame(note(seats.Decided, 0, "a", time.Millisecond))
		}
	}
	quick := note(seats.Decided, 0, "a", time.Microsecond)
	for range 50 * 30 {
		l.frame(quick, quick)
	}
	stint := l.Minute(l.now).Lobby().Seats[0][0]
	kit.Equal(t, "the decisions", stint.Decisions, 29*25+30*100)
	near(t, "the last slow second", *stint.Series.MedianUS[28], 1000)
	near(t, "the first quick one", *stint.Series.MedianUS[29], 1)
}

func TestASeatThatIsSlowAgainAndAgainIsNamed(t *testing.T) {
	steady, spiky := newLobby(), newLobby()
	steady.frame(note(seats.Belated, 0, "unlucky", 0), note(seats.Decided, 0, "unlucky", 200*time.Millisecond))
	steady.play(30, 0, "unlucky", time.Millisecond)
	for range 10 {
		spiky.play(3, 1, "spiky", 10*time.Microsecond)
		spiky.frame(note(seats.Late, 1, "spiky", 0))
		spiky.frame(note(seats.Decided, 0, "calm", time.Microsecond), note(seats.Belated, 1, "spiky", 80*time.Millisecond))
	}
	minutes := map[string]*costs.Minute{"steady": steady.Minute(steady.now), "spiky": spiky.Minute(spiky.now)}
	server := costs.Survey(costs.Load{}, maps.All(minutes))
	worst := server.Slowest[0]
	kit.Equal(t, "the slowest", fmt.Sprint(worst.Lobby, worst.Seat, worst.Late), "spiky1 10")
	kit.Equal(t, "its spike's decision", spiky.Spike(*worst.Spike).Notes[1].Cost.Choose, 80*time.Millisecond)
	kit.Equal(t, "the brains", len(server.Brains), 3)
	kit.Equal(t, "its brain's figures", server.Brains[1].Figures, worst.Figures)
	for _, id := range []int64{-1, 7, 13, math.MaxInt64} {
		kit.Equal(t, fmt.Sprint("spike ", id), spiky.Spike(id), nil)
	}
}

// traced returns a lobby's recorder, and the log that follows it.
func traced(t testing.TB, options telemetry.Options) (*telemetry.Telemetry, *telemetry.Lobby, *costs.Log) {
	tracing := kit.Must(telemetry.New(t.Context(), options))(t)
	tracer, log := tracing.Lobby("<1>"), costs.NewLog(6, time.Now())
	tracer.Follow(log)
	return tracing, tracer, log
}

func measureFrame(tracer *telemetry.Lobby, tick int64, notes ...seats.Note) {
	tracer.BeginFrame(tick, 0)
	for i := range notes {
		tracer.Note(&notes[i])
	}
	for step := range 2 * (telemetry.StepRecording + 1) {
		tracer.Mark(step % (telemetry.StepRecording + 1))
	}
	tracer.EndFrame()
}

// durations returns those of the spans with a name, in µs and in rising order.
func durations(t *testing.T, trace []byte, name string) (all []float64) {
	var file struct {
		TraceEvents []struct {
			Name string
			Dur  float64
		}
	}
	kit.OK(t, json.Unmarshal(trace, &file))
	for _, event := range file.TraceEvents {
		if event.Name == name {
			all = append(all, event.Dur)
		}
	}
	slices.Sort(all)
	return all
}

func TestTheFiguresAgreeWithTheSpans(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	synctest.Test(t, func(t *testing.T) {
		tracing, tracer, log := traced(t, telemetry.Options{TraceFile: path, SampleEvery: 1, Headless: true})
		var random game.Rand = 1
		for tick := range int64(1000) {
			measureFrame(tracer, 2*tick, note(seats.Decided, 3, "b", 1000<<random.IntN(14)+time.Duration(random.IntN(1000))))
			time.Sleep(telemetry.FrameBudget)
		}
		kit.OK(t, tracing.Close())
		spans, got := durations(t, kit.Read(t, path), "decision"), log.Minute(time.Now()).Lobby()
		kit.Equal(t, "the decisions", got.Seats[3][0].Decisions, len(spans))
		near(t, "the median", got.Seats[3][0].MedianUS, spans[499])
		near(t, "the p99", got.Seats[3][0].P99US, spans[989])
		near(t, "the worst", got.Seats[3][0].WorstUS, spans[999])
		spike := log.Spike(got.Spikes[0].ID).Trace()
		kit.Equal(t, "the worst spike's decision", durations(t, spike, "decision")[0], spans[999])
		kit.Equal(t, "its ticks of physics", len(durations(t, spike, "physics")), 2)
	})
}

func TestAFrameAllocatesNothing(t *testing.T) {
	tracing, tracer, _ := traced(t, telemetry.Options{Prometheus: true})
	defer func() { kit.OK(t, tracing.Close()) }()
	notes := []seats.Note{note(seats.Decided, 0, "a", 0), note(seats.Swapped, 1, "b", 0), note(seats.Late, 1, "b", 0)}
	allocations := testing.AllocsPerRun(1, func() {
		for range 1000 {
			notes[0].Cost.Choose += time.Second // each frame is the worst so far
			measureFrame(tracer, 0, notes...)
		}
	})
	kit.Equal(t, "the allocations", allocations, 0)
}

// BenchmarkFrame is what measuring adds to a frame of a 3v3, with a log and with the metrics alone.
func BenchmarkFrame(b *testing.B) {
	for _, name := range []string{"log", "metrics"} {
		b.Run(name, func(b *testing.B) {
			tracing, tracer, _ := traced(b, telemetry.Options{Prometheus: true})
			if name == "metrics" {
				tracer.Follow(nil)
			}
			notes := []seats.Note{note(seats.Decided, 0, "a", 50_000), note(seats.Decided, 3, "b", 50_000)}
			for tick := int64(0); b.Loop(); tick++ {
				measureFrame(tracer, 2*tick, notes[:1+tick%2]...)
			}
			kit.OK(b, tracing.Close())
		})
	}
}
