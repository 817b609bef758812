package server

import (
	"net/http"

	"github.com/dugout-bots/dugout/abilities"
	"github.com/dugout-bots/dugout/host/arena"
	"github.com/dugout-bots/dugout/host/ladder"
	"github.com/dugout-bots/dugout/runtime/game"
)

// about is what the page needs once.
type about struct {
	Brains     []string `json:"brains"`
	Abilities  []string `json:"abilities"`
	NeedsToken bool     `json:"needs_token"`
	CanOpen    bool     `json:"can_open"`
	Replay     *span    `json:"replay"`
	Quads      []quad   `json:"quads"`
	Pads       []pad    `json:"pads"`
}

type span struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
}

type quad struct {
	Corners [4]vector `json:"corners"`
	Normal  vector    `json:"normal"`
}

type pad struct {
	Pos vector `json:"pos"`
	Big bool   `json:"big"`
}

func (s *Server) about(w http.ResponseWriter, _ *http.Request) {
	a := about{NeedsToken: s.options.Token != "", CanOpen: s.options.Defaults != nil, Brains: []string{}, Abilities: abilities.Names()}
	if recorded := s.options.Replay; recorded != nil {
		a.Replay = &span{recorded.Setup.StartTick, recorded.Setup.StartTick + recorded.Ticks}
	} else {
		a.Brains = s.options.Catalog.Names()
		for tier := range ladder.Tier(ladder.Count) {
			a.Brains = append(a.Brains, tier.Spec())
		}
	}
	for _, q := range arena.Quads() {
		drawn := quad{Normal: direction(q.Normal)}
		for i, corner := range q.Corners {
			drawn.Corners[i] = place(corner)
		}
		a.Quads = append(a.Quads, drawn)
	}
	for i := range game.PadCount {
		a.Pads = append(a.Pads, pad{place(game.PadAt(i).Pos), game.PadAt(i).Big})
	}
	reply(w, http.StatusOK, a)
}
