package lobby

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dugout-bots/dugout/host/config"
	"github.com/dugout-bots/dugout/host/harness"
	"github.com/dugout-bots/dugout/host/ladder"
	"github.com/dugout-bots/dugout/host/match"
	"github.com/dugout-bots/dugout/host/replay"
	"github.com/dugout-bots/dugout/host/roster"
	"github.com/dugout-bots/dugout/plugins/scripted"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

var (
	firstSeed = flag.Uint64("faults.seed", 1, "the fault simulator's first seed")
	hours     = flag.Float64("faults.hours", 0.25, "the play that the fault simulator covers")
)

const runMinutes = 3

// fickle is the scripted brain, but now and then it is late, stalls, crashes or answers nonsense.
type fickle struct{ brain.Brain }

func newFickle(setup brain.Setup) (brain.Brain, error) {
	time.Sleep(time.Millisecond + 7) // so that a restart never ends in the instant of a tick
	inner, err := scripted.New(setup)
	return fickle{inner}, err
}

func (f fickle) Decide(obs *brain.Observation) game.Controls {
	switch luck := obs.Rand.IntN(1000); {
	case obs.State.Tick == 0: // its trial
	case luck < 10:
		time.Sleep(time.Duration(10+obs.Rand.IntN(100))*time.Millisecond + 13)
	case luck == 10:
		time.Sleep(time.Second + 13)
	case luck == 11:
		panic("on purpose")
	case luck == 12:
		return game.Controls{Steer: float32(math.NaN())}
	}
	time.Sleep(time.Microsecond)
	return f.Brain.Decide(obs)
}

// simulation is one seeded run: a lobby, and everything that could happen to it.
type simulation struct {
	t      *testing.T
	seed   uint64
	rand   game.Rand
	lobby  *Lobby
	people []*Player
	meter  *harness.Meter

	lastTick    int64
	swappingFor [game.MaxCars]int
	hash        uint64
}

func (s *simulation) act() {
	l, rand := s.lobby, &s.rand
	switch luck := rand.IntN(600); {
	case luck < 3:
		who := Person{Rating: ladder.Player{Rating: float64(rand.IntN(3000))}}
		if luck == 0 && len(s.people) > 0 {
			who.Key = s.people[rand.IntN(len(s.people))].Key
		}
		if p, err := l.Join(who); err == nil {
			s.people = append(s.people[max(len(s.people)-10, 0):], p)
		}
	case luck < 9 && len(s.people) > 0:
		s.people[rand.IntN(len(s.people))].Leave()
	case luck < 10:
		l.Kick(rand.IntN(l.Cars()))
	case luck < 15:
		spec := []string{"fickle", "fickle:delay=7:roles=on", "fickle:delay=0", "scripted:smoothing=on", "tier=A", "nexto"}[rand.IntN(6)]
		if err := l.Swap(rand.IntN(l.Cars()), kit.Must(brain.ParseSpec(spec))(s.t)); (err != nil) != (spec == "nexto") { // it has no weights here
			s.fail("a swap to %s gave %v", spec, err)
		}
	}
	for _, p := range s.people {
		if rand.IntN(25) == 0 {
			p.Drive(game.Controls{Throttle: rand.Between(-1, 3), Steer: rand.Between(-2, 2), Jump: rand.IntN(5) == 0, Boost: true, Ability: uint8(rand.IntN(7))})
		}
	}
}

func (s *simulation) fail(format string, values ...any) {
	s.t.Errorf("tick %d of -faults.seed=%d: %s", s.lastTick, s.seed, fmt.Sprintf(format, values...))
}

// check holds the invariants. It runs on the loop after every tick.
func (s *simulation) check(g *match.Game, drivers *seats.Table) {
	if s.t.Failed() {
		return
	}
	if s.lastTick++; g.State.Tick != s.lastTick {
		s.fail("the tick count jumped to %d", g.State.Tick)
	}
	if s.meter.Observe(&g.State, new([game.MaxCars]game.Controls), nil); s.meter.Quality().InvalidStates > 0 {
		s.fail("an invalid state: %+v", g.State)
	}
	for seat := range g.State.CarCount {
		status, p := drivers.Status(seat), s.lobby.player(seat)
		present := p.connected() && p.quietTicks <= p.silenceTicks
		if present != (status.Owner == seats.OwnerPilot) || status.Brain == "" {
			s.fail("seat %d is %+v, while its person's presence is %t", seat, status, present)
		}
		if s.swappingFor[seat]++; !status.Swapping {
			s.swappingFor[seat] = 0
		} else if s.swappingFor[seat] > game.TickHz {
			s.fail("seat %d has been changing over for a second", seat)
		}
	}
	s.hash = g.Hash()
}

func simulate(t *testing.T, seed uint64) (hash uint64, totals roster.SeatReport) {
	shelf := &replay.Shelf{Path: filepath.Join(t.TempDir(), "run.dugout")}
	onFakeClock(t, Options{Recordings: shelf}, brain.Registry{"fickle": newFickle}, func(t *testing.T, hub *Hub) {
		origin := time.Now().Truncate(time.Second) // of the beat
		s := &simulation{t: t, seed: seed, rand: game.Rand(seed), meter: harness.NewMeter(seed)}
		settings := config.DefaultMatch()
		settings.Seed, settings.Size, settings.Length = seed, config.Size{1 + s.rand.IntN(4), 1 + s.rand.IntN(4)}, 100
		settings.Abilities.Enabled = []string{"grapple", "freeze", "dash", "punch"}
		s.lobby = kit.Must(hub.Open("", settings, nil))(t)
		s.lobby.Watch(s.check)
		for !t.Failed() && s.lobby.View().State.Tick < runMinutes*60*game.TickHz {
			// Late in each frame, when no lobby waits for a brain: the fake clock stands still while anyone waits for a lock.
			time.Sleep(match.FrameTime - (time.Since(origin)+match.FrameTime/4)%match.FrameTime)
			synctest.Wait()
			s.act()
		}
		status := s.lobby.Status()
		if hash = s.hash; status.Dropped > 0 {
			s.fail("%d frames were dropped", status.Dropped)
		}
		for _, seat := range status.Seats {
			totals.Late, totals.Faults, totals.Swaps = totals.Late+seat.Late, totals.Faults+seat.Faults, totals.Swaps+seat.Swaps
		}
	})
	if _, err := kit.Must(replay.Read(bytes.NewReader(kit.Must(os.ReadFile(shelf.Path))(t))))(t).Verify(); err != nil {
		t.Errorf("the replay of -faults.seed=%d: %v", seed, err)
	}
	kit.OK(t, os.RemoveAll(filepath.Dir(shelf.Path)))
	return hash, totals
}

func TestFaultSimulator(t *testing.T) {
	first, all := simulate(t, *firstSeed)
	again, _ := simulate(t, *firstSeed)
	kit.Equal(t, "the hash of the same seed, run again", again, first)
	heap, runs := kit.HeapBytes(), uint64(math.Ceil(*hours*60/runMinutes))
	for run := uint64(1); run < runs && !t.Failed(); run++ {
		_, totals := simulate(t, *firstSeed+run)
		all.Late, all.Faults, all.Swaps = all.Late+totals.Late, all.Faults+totals.Faults, all.Swaps+totals.Swaps
	}
	t.Logf("%d runs: %d late answers, %d faults, %d swaps; the heap went from %d to %d kB", runs, all.Late, all.Faults, all.Swaps, heap/1000, kit.HeapBytes()/1000)
	kit.Within(t, "the least of late answers, faults and swaps", min(all.Late, all.Faults, all.Swaps), 1, math.MaxInt)
	kit.Within(t, "the heap", kit.HeapBytes(), 0, heap+4<<20)
}
