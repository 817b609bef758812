package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/dugout-bots/dugout/host/lobby"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/text"
)

// statusBeats is how often a page is told about the seats.
const statusBeats = 15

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

func (v *live) beat(to *socket, count int) bool {
	player := v.player.Load()
	if player != nil {
		select {
		case <-player.Gone():
			v.player.Store(nil)
			send(to, notice{Type: "left"})
		default:
		}
	}
	if count%statusBeats == 0 {
		send(to, statusMessage{"status", v.lobby.Status()})
	}
	if player != nil || count%2 == 0 { // a driver gets every frame, a spectator every other
		view := v.lobby.View()
		f := newFrame(&view.State)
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
	who := lobby.Person{Name: m.Name, Key: m.Key, Rating: m.Player, Via: "browser"}
	switch team := strings.ToLower(m.Team); {
	case m.Seat != nil && (*m.Seat < 0 || *m.Seat >= v.lobby.Cars()):
		return fmt.Errorf("there is no seat %d", *m.Seat)
	case m.Seat != nil:
		who.Seats = who.Seats.With(*m.Seat)
	case team == game.Blue.String():
		who.Seats = v.lobby.TeamSeats(game.Blue)
	case team == game.Orange.String():
		who.Seats = v.lobby.TeamSeats(game.Orange)
	case team != "":
		return errors.New("the team must be blue or orange")
	}
	v.end()
	player, err := v.lobby.Join(who)
	if err != nil {
		return err
	}
	v.player.Store(player)
	send(from, notice{Type: "joined", Seat: &player.Seat, Key: player.Key})
	return nil
}

func (v *live) end() {
	if player := v.player.Load(); player != nil {
		player.Leave()
	}
}
