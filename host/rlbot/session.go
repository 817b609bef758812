package rlbot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dugout-bots/dugout/host/match"
	"github.com/dugout-bots/dugout/host/rlbot/internal/flat"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// Loader is how reports name the way that an RLBot bot is run.
const Loader brain.Loader = "rlbot"

// Session is a server's part in one match. Apart from Await and Close, its methods belong to the match's loop.
type Session struct {
	server   *Server
	playing  *match.Match
	settings Settings
	lockstep bool
	changed  chan struct{}
	timer    *time.Timer
	stopping sync.WaitGroup

	// These are guarded by the server's mutex.
	match  Match
	places []*place
	wishes []desired
	tick   int64

	packer             packer
	prediction, packet []byte
}

// Attach serves a match. described gives its rules and scripts, or is nil if it
// did not come from RLBot. Call Seat for each bot, and then Open.
func (s *Server) Attach(playing *match.Match, described *Match, settings Settings, lockstep bool) *Session {
	session := &Session{
		server: s, playing: playing, settings: settings, lockstep: lockstep, changed: make(chan struct{}, 1),
		timer: time.NewTimer(0), packer: packer{b: flat.NewBuilder()}, match: Match{wait: true, stateSetting: true, rendering: renderingOn},
	}
	if described != nil {
		session.match = *described
	}
	m, state := &session.match, &playing.Game.State
	m.stateSetting, m.Players = m.stateSetting && settings.StateSetting, slices.Clone(m.Players)
	for seat := len(m.Players); seat < state.CarCount; seat++ {
		m.Players = append(m.Players, Player{Kind: Psyonix, Team: state.Cars[seat].Team, Agent: Agent{Name: playing.Seats.Status(seat).Name}})
	}
	for i, script := range m.scripts {
		session.places = append(session.places, &place{session: session, agent: script, index: i, team: scriptTeam})
	}
	return session
}

// Seat gives a seat to a bot. The seat's brain drives whenever the bot does not.
func (s *Session) Seat(seat int, bot Agent, label string, stages brain.Stages) {
	s.Unseat(seat)
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	player := &s.match.Players[seat]
	player.Kind, player.Agent = Custom, bot
	p := &place{session: s, agent: bot, index: seat, team: uint32(player.Team)}
	s.places = append(s.places, p)
	s.playing.Seats.SetPilot(seat, p, seats.Identity{Brain: label, Name: string(Loader), Version: cmp.Or(bot.Version, brain.ContentHash([]byte(bot.ID))), Loader: Loader}, stages)
}

// Unseat takes a seat from its bot, if it has one, and ends the bot unless it has others.
func (s *Session) Unseat(seat int) {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	i := slices.IndexFunc(s.places, func(p *place) bool { return p.index == seat && p.team != scriptTeam })
	if i < 0 {
		return
	}
	p := s.places[i]
	s.places, s.match.Players[seat].Kind = slices.Delete(s.places, i, i+1), Psyonix
	s.playing.Seats.SetPilot(seat, nil, seats.Identity{}, 0)
	if c := p.holder; c != nil {
		if c.places = slices.DeleteFunc(c.places, func(other *place) bool { return other == p }); len(c.places) == 0 {
			s.server.dismiss(c)
		}
	}
	// Copies of one bot take their seats in the order that they connect, so a process ends only with the last of its id.
	if heir := slices.IndexFunc(s.places, func(other *place) bool { return other.agent.ID == p.agent.ID }); heir >= 0 {
		s.places[heir].processes = append(s.places[heir].processes, p.processes...)
		return
	}
	for _, ending := range p.processes {
		s.stopping.Go(ending.stop)
	}
}

// Open starts the commands of agents that are not yet running, and lets agents take their places.
func (s *Session) Open() error {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	if s.server.session != s {
		s.server.session, s.packer.frame = s, max(s.server.frames-s.playing.Game.State.Tick, 0)
	}
	for i, p := range s.places {
		hived := p.agent.hivemind && slices.ContainsFunc(s.places[:i], func(other *place) bool {
			return other.holder == nil && other.agent.ID == p.agent.ID && other.team == p.team
		})
		if p.started {
			continue
		}
		if p.started = true; hived {
			continue
		}
		if !p.agent.autoStart || p.agent.Command == "" {
			s.server.log.Info("waiting for an RLBot agent", "agent_id", p.agent.ID, "address", s.server.Addr().String())
			continue
		}
		started, err := s.start(&p.agent)
		if err != nil {
			return err
		}
		p.processes = append(p.processes, started)
	}
	for _, c := range s.server.connections {
		s.server.greet(c)
	}
	return nil
}

func (s *Session) claim(c *connection) (claimed []*place) {
	for _, p := range s.places {
		if p.holder == nil && p.agent.ID == c.agentID && (claimed == nil || claimed[0].agent.hivemind && claimed[0].team == p.team) {
			p.holder, claimed = c, append(claimed, p)
		}
	}
	return claimed
}

func (s *Session) freeIDs() (ids []string) {
	for _, p := range s.places {
		if p.holder == nil {
			ids = append(ids, p.agent.ID)
		}
	}
	return ids
}

func (s *Session) signal() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// waitUntil is called with the server's mutex held, and gives it up while it waits.
func (s *Session) waitUntil(deadline time.Time, met func() bool) bool {
	for !met() && time.Now().Before(deadline) {
		s.timer.Reset(time.Until(deadline))
		s.server.mu.Unlock()
		select {
		case <-s.changed:
		case <-s.timer.C:
		}
		s.server.mu.Lock()
	}
	return met()
}

// unready returns a place that the match waits for, or nil, and its command's failure.
func (s *Session) unready() (*place, error) {
	for _, p := range s.places {
		if s.match.wait && !p.ready() {
			for _, started := range p.processes {
				if err := started.err(); err != nil {
					return p, err
				}
			}
			return p, nil
		}
	}
	return nil, nil
}

// Ready reports whether the match may start.
func (s *Session) Ready() bool {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	missing, _ := s.unready()
	return missing == nil
}

// Await returns when every agent is ready, or one cannot be. The loop must not be running.
func (s *Session) Await(ctx context.Context) (err error) {
	defer context.AfterFunc(ctx, s.signal)()
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	var missing *place
	if !s.waitUntil(time.Now().Add(time.Duration(s.settings.StartSeconds*float64(time.Second))), func() bool {
		missing, err = s.unready()
		return missing == nil || err != nil || ctx.Err() != nil
	}) {
		return fmt.Errorf("the RLBot agent %q was not ready after %g s: does it connect to RLBOT_SERVER_PORT with that agent_id?", missing.agent.ID, s.settings.StartSeconds)
	}
	return cmp.Or(err, ctx.Err())
}

// Close ends the match for its agents. A runner stays for the next one.
func (s *Session) Close() {
	server := s.server
	server.mu.Lock()
	if server.session == s {
		server.session, server.frames = nil, s.tick+s.packer.frame
		for _, c := range server.connections {
			if len(c.places) > 0 || c.greeted && c.closeBetweenMatches && c != server.requester {
				server.dismiss(c)
			} else {
				c.greeted = false
			}
		}
	}
	for _, p := range s.places {
		for _, ending := range p.processes {
			s.stopping.Go(ending.stop)
		}
	}
	s.places = nil
	server.mu.Unlock()
	s.stopping.Wait()
}

// Drawings returns what the agents have drawn.
func (s *Session) Drawings(state *game.State) (drawings []Drawing) {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	for _, c := range s.server.connections {
		drawings = c.canvas.appendDrawings(drawings, state)
	}
	return drawings
}
