package server

import (
	"net/http"
	"sync/atomic"

	"github.com/dugout-bots/dugout/host/lobby"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/text"
)

// statusEveryFrames is how often a page is told about the seats.
const statusEveryFrames = 15

// live is a lobby as one page watches it, and perhaps plays in it.
type live struct {
	lobby  *lobby.Lobby
	player atomic.Pointer[lobby.Player]
}

func (s *Server) watchLobby(w http.ResponseWriter, r *http.Request, l *lobby.Lobby) error {
	return s.stream(w, r, &live{lobby: l})
}

type statusMessage struct {
	Type string `json:"type"`
	lobby.Status
}

func (v *live) sendFrame(to *socket, count int) bool {
	player := v.player.Load()
	if player != nil {
		select {
		case <-player.Gone():
			v.player.Store(nil)
			send(to, notice{Type: "left"})
		default:
		}
	}
	if count%statusEveryFrames == 0 {
		send(to, statusMessage{"status", v.lobby.Status()})
	}
	if player != nil || count%2 == 0 { // a driver gets every frame, a spectator every other
		view := v.lobby.View()
		f := newFrame(&view.State, view.Abilities)
		f.CostUS, f.Drawings = view.Cost.Microseconds(), view.Drawings
		send(to, f)
	}
	select {
	case <-v.lobby.Done():
		return false
	default:
		return true
	}
}

func (v *live) hear(from *socket, m *message) error {
	switch m.Type {
	case "join":
		return v.join(from, m)
	case "leave":
		v.end()
	case "input":
		if player := v.player.Load(); player != nil {
			player.Drive(game.Controls{
				Throttle: m.Throttle, Steer: m.Steer, Pitch: m.Pitch, Yaw: m.Yaw, Roll: m.Roll,
				Jump: m.Jump, Boost: m.Boost, Handbrake: m.Handbrake, Ability: m.Ability,
			})
		}
	default:
		return text.Unknown("message type", m.Type, []string{"join", "leave", "input"})
	}
	return nil
}

func (v *live) join(from *socket, m *message) error {
	wanted, err := m.in(v.lobby)
	if err != nil {
		return err
	}
	player, err := v.lobby.Join(lobby.Person{Name: m.Name, Key: m.Key, Ticket: m.Ticket, Seats: wanted, Rating: m.Player, Via: "browser"})
	if err != nil {
		return err
	}
	v.end() // only now, so that a refusal does not cost a player the seat that they have
	v.player.Store(player)
	send(from, notice{Type: "joined", Seat: &player.Seat, Key: player.Key})
	return nil
}

func (v *live) end() {
	if player := v.player.Load(); player != nil {
		player.Leave()
	}
}
