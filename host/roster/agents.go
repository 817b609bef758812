package roster

import (
	"cmp"
	"context"
	"slices"

	"github.com/dugout-bots/dugout/host/rlbot"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// agentFallback drives an RLBot bot's car while the bot does not.
var agentFallback = brain.Spec{Name: "scripted"}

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

// seatAgents gives or takes the seats' RLBot bots.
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
		if seat.agent != nil {
			asked, _ := seat.Spec.Apply(brain.Info{}) // ParseSpec has checked it
			r.agents.Seat(seat.Index, *seat.agent, seat.Spec.String(), asked.Stages)
		} else if r.agents != nil {
			r.agents.Unseat(seat.Index)
		}
	}
	if r.agents == nil {
		return nil
	}
	return r.agents.Open()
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

func (r *Roster) closeAgents() {
	if r.agents != nil {
		r.agents.Close()
	}
	if r.ownPort != nil {
		r.ownPort.Close()
	}
}
