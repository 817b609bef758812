// Package roster fills a match's seats from its settings, with brains and RLBot
// bots alike, and changes them while it runs.
package roster

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/dugout-bots/dugout/host/catalog"
	"github.com/dugout-bots/dugout/host/config"
	"github.com/dugout-bots/dugout/host/match"
	"github.com/dugout-bots/dugout/host/rlbot"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
	"github.com/dugout-bots/dugout/runtime/telemetry"
)

// realtimePatience leaves a frame that waits for a brain time to do its own work.
const realtimePatience = 12 * time.Millisecond

// Options is how a match is run. Catalog is required.
type Options struct {
	ID            string // for logs and traces
	Catalog       *catalog.Catalog
	Realtime      bool
	StaggerFrames int
	Telemetry     *telemetry.Telemetry
	// RLBot is the port for the match's agents. If nil, it opens one of its own when it has any.
	RLBot *rlbot.Server
	Log   *slog.Logger
}

// Roster is a match and its drivers. Prepare may be called from any goroutine;
// the rest belongs to the match's loop.
type Roster struct {
	*match.Match
	Log *slog.Logger

	settings config.Match
	options  Options
	teams    []game.Team
	specs    [game.MaxCars]brain.Spec
	agents   *rlbot.Session
	ownPort  *rlbot.Server
	costs    [game.MaxCars]seats.Histogram
	reloads  reloads
}

// standIn drives an RLBot bot's car while the bot does not.
var standIn = brain.Spec{Name: "scripted"}

// New loads the brains and starts the RLBot bots. Call Await before the first frame.
func New(settings config.Match, options Options) (*Roster, error) {
	setup := settings.Setup()
	r := &Roster{settings: settings, options: options, teams: setup.SeatTeams(), Log: cmp.Or(options.Log, slog.New(slog.DiscardHandler))}
	if options.ID != "" {
		r.Log = r.Log.With("lobby", options.ID)
	}
	swap, err := r.load(r.firstSeats())
	if err != nil {
		return nil, err
	}
	running := match.Options{Smoothing: settings.Smoothing, StaggerFrames: options.StaggerFrames, Tracer: options.Telemetry.Lobby(options.ID), Log: r.Log}
	if options.Realtime {
		running.Patience = realtimePatience
	}
	if r.Match, err = match.New(setup, swap.assignments, running); err != nil {
		return nil, err
	}
	r.Watch(feed{r})
	if err := r.seatAgents(swap.seats); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Seat is a wish for one seat.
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
		all = append(all, Seat{Index: i, Spec: spec})
	}
	return all
}

func seatsOf(described *rlbot.Match) (all []Seat) {
	for i, player := range described.Players {
		if player.Kind == rlbot.Custom {
			all = append(all, Seat{Index: i, Spec: brain.Spec{Name: cmp.Or(player.Name, player.ID)}, agent: &player.Agent})
		} else {
			all = append(all, Seat{Index: i, Spec: brain.Spec{Name: player.Tier().Spec()}})
		}
	}
	return all
}

// Cars returns the number of seats. It may be called from any goroutine.
func (r *Roster) Cars() int { return len(r.teams) }

// Team returns a seat's team. It may be called from any goroutine.
func (r *Roster) Team(seat int) game.Team { return r.teams[seat] }

// seatAgents notes the seats' new specs, and gives or takes their RLBot bots.
func (r *Roster) seatAgents(changed []Seat) error {
	if r.agents == nil && (r.settings.RLBot != nil || slices.ContainsFunc(changed, func(s Seat) bool { return s.agent != nil })) {
		port := r.options.RLBot
		if port == nil {
			var err error
			if port, err = rlbot.Listen("127.0.0.1:0", r.Log); err != nil {
				return err
			}
			port.Serve(nil, false)
			r.ownPort = port
		}
		r.agents = port.Attach(r.Match, r.settings.RLBot, r.settings.Agents, !r.options.Realtime)
	}
	for _, seat := range changed {
		if r.specs[seat.Index] = seat.Spec; seat.agent != nil {
			r.specs[seat.Index] = standIn
			asked, _ := seat.Spec.Apply(brain.Info{}) // ParseSpec has checked it
			r.agents.Seat(seat.Index, *seat.agent, seat.Spec.String(), asked.Stages)
		} else if r.agents != nil {
			r.agents.Unseat(seat.Index)
		}
	}
	if r.watchPlugins(); r.agents == nil {
		return nil
	}
	return r.agents.Open()
}

// feed is the roster as an observer of its own match.
type feed struct{ *Roster }

func (f feed) Noted(note *seats.Note) {
	switch note.Kind {
	case seats.Decided:
		f.costs[note.Seat].Add(note.Cost.Total())
	case seats.Swapped:
		f.costs[note.Seat] = seats.Histogram{}
	}
}

func (f feed) Ticked(g *match.Game, input *match.Input) {
	f.installReloads()
	if f.agents != nil {
		f.agents.Ticked(g, input)
	}
}

// Await returns when the RLBot agents, if there are any, are ready.
func (r *Roster) Await(ctx context.Context) error {
	if r.agents == nil {
		return nil
	}
	return r.agents.Await(ctx)
}

// Ready is Await for a loop, which must not wait.
func (r *Roster) Ready() bool { return r.agents == nil || r.agents.Ready() }

// Drawings returns the RLBot agents' debug rendering.
func (r *Roster) Drawings() []rlbot.Drawing {
	if r.agents == nil {
		return nil
	}
	return r.agents.Drawings(&r.Game.State)
}

// Respawn keeps the game, and gives its seats to those of another RLBot match with the same teams.
func (r *Roster) Respawn(described *rlbot.Match) error {
	swap, err := r.Prepare(seatsOf(described)...)
	if err != nil {
		return err
	}
	if r.agents != nil {
		r.agents.Close()
	}
	for seat := range r.teams {
		r.Seats.SetPilot(seat, nil, seats.Identity{}, 0)
	}
	r.agents, r.settings.RLBot = nil, described
	return r.Install(swap)
}

// Close ends the bots and frees the brains.
func (r *Roster) Close() {
	r.reloads.close()
	if r.agents != nil {
		r.agents.Close()
	}
	if r.ownPort != nil {
		r.ownPort.Close()
	}
	r.Match.Close()
}

// ErrNoSeat is the cause when a seat's number is not one of the match's.
var ErrNoSeat = errors.New("no such seat")
