package lobby

import (
	"github.com/dugout-bots/dugout/host/config"
	"github.com/dugout-bots/dugout/host/rlbot"
)

// runnerLobby is the id of the lobby that an RLBot match runner starts.
const runnerLobby = "rlbot"

type runner struct {
	hub      *Hub
	port     *rlbot.Server
	defaults config.Match
	lobby    *Lobby
	playing  *rlbot.Match
}

// Runner returns what starts and stops a lobby for the match runners on a port.
func (h *Hub) Runner(port *rlbot.Server, defaults config.Match) rlbot.Runner {
	return &runner{hub: h, port: port, defaults: defaults}
}

func (r *runner) Start(described *rlbot.Match) (err error) {
	if r.lobby != nil && described.Continues(r.playing) && r.lobby.Respawn(described) == nil {
		r.playing = described
		return nil
	}
	r.Stop(false)
	settings := r.defaults
	settings.UseRLBot(described)
	settings.Agents.StateSetting = true // the lobby is the runner's own, so its match decides
	r.lobby, err = r.hub.Open(runnerLobby, settings, r.port)
	r.playing = described
	return err
}

// Stop never shuts the server down: a runner does not have the operator's powers.
func (r *runner) Stop(bool) {
	if r.lobby != nil {
		r.lobby.Close()
		r.lobby = nil
	}
}

// Respawn is roster.Roster.Respawn.
func (l *Lobby) Respawn(described *rlbot.Match) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return ErrClosed
	}
	return l.roster.Respawn(described)
}
