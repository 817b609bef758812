// Package roster fills a match's seats from its settings, with brains and RLBot
// bots alike, and changes them while it runs. It turns specs into changes for
// the match's seats.Table, which alone records who drives.
// Its API may change.
package roster

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/dugout-bots/dugout/host/config"
	"github.com/dugout-bots/dugout/host/match"
	"github.com/dugout-bots/dugout/host/protocols/rlbot"
	"github.com/dugout-bots/dugout/host/serve/rollout"
	"github.com/dugout-bots/dugout/plugins/catalog"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/module"
	"github.com/dugout-bots/dugout/runtime/seats"
	"github.com/dugout-bots/dugout/runtime/simd"
	"github.com/dugout-bots/dugout/runtime/telemetry"
)

// realtimePatience leaves a frame that waits for a brain time to do its own work.
const realtimePatience = 12 * time.Millisecond

// Options is how a match is run. Catalog is required.
type Options struct {
	ID        string // for logs and traces
	Catalog   *catalog.Catalog
	Realtime  bool
	Telemetry *telemetry.Telemetry
	// RLBot is the port for the match's agents. If nil, it opens one of its own when it has any.
	RLBot *rlbot.Server
	// Gatherer, if set, is shared with the other matches that run in real time, or comes from seats.Interleave.
	Gatherer *seats.Gatherer
	// Vacant seats start with no brain, whatever the settings say, so the fallback drives them.
	Vacant game.SeatSet
	// Rollouts is set by a hub, and chooses the version of each brain.
	Rollouts *rollout.Member
	Log      *slog.Logger
}

// Roster is a match and its drivers. Prepare may be called from any goroutine;
// the rest belongs to the match's loop.
type Roster struct {
	*match.Match
	Log *slog.Logger

	// Every frame reads these.
	options  Options
	teams    []game.Team
	follower *module.Follower
	agents   agents

	settings config.Match
	ctx      context.Context // it ends with Close
	cancel   context.CancelFunc
	costs    [game.MaxCars]seats.Histogram
	policy   module.Policy
}

// New loads the brains and starts the RLBot bots. Call Await before the first frame.
func New(settings config.Match, options Options) (*Roster, error) {
	setup := settings.Setup()
	r := &Roster{settings: settings, options: options, teams: setup.SeatTeams(), Log: cmp.Or(options.Log, slog.New(slog.DiscardHandler))}
	if options.ID != "" {
		r.Log = r.Log.With("lobby", options.ID)
	}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	r.policy = options.Catalog.Reloading()
	if options.Rollouts != nil {
		r.policy = options.Rollouts
	}
	if err := r.open(setup); err != nil {
		r.Close()
		return nil, err
	}
	options.Rollouts.Start(r.Seats)
	r.follower = options.Catalog.Follow(r.Seats, r.policy, r.Log)
	return r, nil
}

func (r *Roster) open(setup match.Setup) error {
	swap, err := r.load(r.firstSeats())
	if err != nil {
		return err
	}
	if err := r.startAgents(swap, r.settings.RLBot, false); err != nil {
		return err
	}
	running := match.Options{Smoothing: r.settings.Smoothing, Gatherer: r.options.Gatherer, Tracer: r.options.Telemetry.Lobby(r.options.ID), Log: r.Log}
	if r.options.Realtime {
		running.Patience = realtimePatience
	} else if r.settings.RLBot != nil || slices.ContainsFunc(swap.seats, func(s Seat) bool { return s.Spec.IsPath() }) {
		running.Gatherer = nil // a worker keeps to one match's sandboxes and processes
	}
	r.Match, err = match.New(setup, swap.assignments, running)
	if err != nil {
		return err
	}
	r.Watch(feed{r})
	r.bindAgents()
	return nil
}

// Seat asks for a driver in one seat.
type Seat struct {
	Index int
	Spec  brain.Spec

	agent *rlbot.Agent
}

func (r *Roster) firstSeats() (all []Seat) {
	if r.settings.RLBot != nil {
		return seatsOf(r.settings.RLBot)
	}
	teams := r.settings.Teams()
	for i, spec := range slices.Concat(teams[game.Blue], teams[game.Orange]) {
		if !r.options.Vacant.Has(i) {
			all = append(all, Seat{Index: i, Spec: spec})
		}
	}
	return all
}

// Cars returns the number of seats. It may be called from any goroutine.
func (r *Roster) Cars() int { return len(r.teams) }

// Team returns a seat's team. It may be called from any goroutine.
func (r *Roster) Team(seat int) game.Team { return r.teams[seat] }

// JoinPolicy returns who may take a seat, if the settings say. It may be called from any goroutine.
func (r *Roster) JoinPolicy() config.JoinPolicy { return r.settings.Join }

// PrefetchOwn starts to bring the roster's own fields into the cache. It may be called from any goroutine.
func (r *Roster) PrefetchOwn() { simd.PrefetchFields(&r.Match, &r.agents) }

// Prefetch starts to bring the rest of what a frame uses into the cache.
func (r *Roster) Prefetch() {
	r.follower.Prefetch()
	r.options.Rollouts.Prefetch()
	r.Match.Prefetch()
}

// feed is the roster as an observer of its own match.
type feed struct{ *Roster }

func (f feed) Noted(note *seats.Note) {
	f.options.Rollouts.Noted(note)
	switch note.Kind {
	case seats.Decided:
		f.costs[note.Seat].Add(note.Cost.Total())
	case seats.Swapped:
		f.costs[note.Seat] = seats.Histogram{}
	}
}

func (f feed) Ticked(g *match.Game, input *match.Input) {
	f.follower.Install()
	f.options.Rollouts.Ticked(&g.State)
	f.serveAgents(g, input)
}

// Close ends the bots and frees the brains.
func (r *Roster) Close() {
	r.cancel()
	r.follower.Close()
	r.options.Rollouts.Leave()
	r.closeAgents()
	if r.Match != nil {
		r.Match.Close()
	}
}

// ErrNoSeat is the cause when a seat's number is not one of the match's.
var ErrNoSeat = errors.New("no such seat")

var errClosed = errors.New("the match is closed")
