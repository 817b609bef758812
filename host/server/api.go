package server

import (
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/dugout-bots/dugout/host/config"
	"github.com/dugout-bots/dugout/host/ladder"
	"github.com/dugout-bots/dugout/host/lobby"
	"github.com/dugout-bots/dugout/host/roster"
	"github.com/dugout-bots/dugout/runtime/game"
)

func (s *Server) inLobby(next func(http.ResponseWriter, *http.Request, *lobby.Lobby) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		l, err := s.options.Hub.Find(r.PathValue("id"))
		if err != nil {
			return err
		}
		return next(w, r, l)
	}
}

// takeLoadingTurn spreads a burst of loads out, so that they leave the lobbies their CPU.
// A slow load goes on after its turn is over, so it holds up no other.
func (s *Server) takeLoadingTurn() (done func()) {
	s.loading <- struct{}{}
	end := sync.OnceFunc(func() { <-s.loading })
	timer := time.AfterFunc(loadingTurn, end)
	return func() {
		timer.Stop()
		end()
	}
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) error {
	if s.options.Hub != nil {
		if err := s.options.Hub.Health(); err != nil {
			return refusal{http.StatusServiceUnavailable, err}
		}
	}
	_, _ = w.Write([]byte("ok\n"))
	return nil
}

func (s *Server) listLobbies(w http.ResponseWriter, _ *http.Request) error {
	all := []lobby.Status{}
	for _, l := range s.options.Hub.Lobbies() {
		all = append(all, l.Status())
	}
	reply(w, http.StatusOK, all)
	return nil
}

func (*Server) showLobby(w http.ResponseWriter, _ *http.Request, l *lobby.Lobby) error {
	reply(w, http.StatusOK, l.Status())
	return nil
}

func (*Server) closeLobby(w http.ResponseWriter, _ *http.Request, l *lobby.Lobby) error {
	l.Close()
	w.WriteHeader(http.StatusNoContent)
	return nil
}

type lobbyRequest struct {
	ID        string            `json:"id"`
	Blue      []string          `json:"blue"`
	Orange    []string          `json:"orange"`
	Size      config.Size       `json:"size"`
	Length    config.Duration   `json:"length"`
	Overtime  bool              `json:"overtime"`
	Seed      uint64            `json:"seed"`
	Abilities []string          `json:"abilities"`
	Join      config.JoinPolicy `json:"join"`
	// Casual fills a team that is not given with the tier that suits this player.
	Casual *ladder.Player `json:"casual"`
}

func (s *Server) openLobby(w http.ResponseWriter, r *http.Request) error {
	request := lobbyRequest{Length: s.options.Defaults.Length, Overtime: s.options.Defaults.Overtime, Seed: s.options.Defaults.Seed, Join: s.options.Defaults.Join}
	if err := readBody(w, r, &request); err != nil {
		return err
	}
	settings, err := s.settingsFor(&request)
	if err != nil {
		return err
	}
	done := s.takeLoadingTurn()
	l, err := s.options.Hub.Open(request.ID, settings, nil)
	done()
	if err != nil {
		return err
	}
	w.Header().Set("Location", "/v1/lobbies/"+l.ID)
	reply(w, http.StatusCreated, l.Status())
	return nil
}

func (s *Server) settingsFor(request *lobbyRequest) (config.Match, error) {
	settings := *s.options.Defaults
	settings.Length, settings.Overtime, settings.Seed, settings.Join = request.Length, request.Overtime, request.Seed, request.Join
	if request.Abilities != nil {
		settings.Abilities.Enabled = request.Abilities
	}
	if request.Casual != nil {
		if err := request.Casual.Check(); err != nil {
			return settings, err
		}
		settings.Blue, settings.Orange = config.Team{{Name: request.Casual.Opponent().Spec()}}, config.Team{{Name: request.Casual.Opponent().Spec()}}
	}
	sizes, teams := settings.Setup().Sizes, [...]*config.Team{&settings.Blue, &settings.Orange}
	for team, written := range [...][]string{request.Blue, request.Orange} {
		if written == nil {
			continue
		}
		if len(written) < 1 || len(written) > game.MaxTeamSize {
			return settings, fmt.Errorf("%s has %d brains: expected 1 to %d", game.Team(team), len(written), game.MaxTeamSize)
		}
		sizes[team], *teams[team] = len(written), nil
		for _, one := range written {
			spec, err := s.options.Catalog.Confine(one)
			if err != nil {
				return settings, err
			}
			*teams[team] = append(*teams[team], spec)
		}
	}
	settings.Size = request.Size
	if request.Size == (config.Size{}) {
		settings.Size = sizes
	}
	if err := config.CheckID(request.ID); err != nil {
		return settings, err
	}
	return settings, settings.Check(s.options.Catalog.Check)
}

func (s *Server) swapSeat(w http.ResponseWriter, r *http.Request, l *lobby.Lobby) error {
	var request struct {
		Brain string `json:"brain"`
	}
	if err := readBody(w, r, &request); err != nil {
		return err
	}
	seat, err := strconv.Atoi(r.PathValue("n"))
	if err != nil || seat < 0 || seat >= l.Cars() {
		return fmt.Errorf("%w: the seats are 0 to %d, blue first", roster.ErrNoSeat, l.Cars()-1)
	}
	spec, err := s.options.Catalog.Confine(request.Brain)
	if err != nil {
		return err
	}
	done := s.takeLoadingTurn()
	err = l.Swap(seat, spec)
	done()
	if err != nil {
		return err
	}
	l.AwaitSwap(r.Context(), seat)
	return s.showLobby(w, r, l)
}
