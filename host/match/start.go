package match

import (
	"errors"
	"slices"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/text/statejson"
)

// Start is a situation from which a game begins, in place of its first line-up.
type Start struct {
	State statejson.State `json:"state"`
	// Kickoff begins with a countdown of one tick, and otherwise play is open at once.
	Kickoff bool `json:"kickoff,omitempty"`
}

func (g *Game) startFrom(start *Start) error {
	onTeam := func(car statejson.Car, team game.Team) bool { return game.Team(car.Team) == team }
	if !slices.EqualFunc(start.State.Cars, g.setup.SeatTeams(), onTeam) {
		return errors.New("the cars of the starting state are not those of the teams")
	}
	g.State.Phase, g.phaseTicks = game.Play, 0
	if start.Kickoff {
		g.State.Phase, g.phaseTicks = game.Countdown, 1
	}
	return g.world.Import(&start.State)
}

// Snapshot returns the ball, the cars and the pads in the form that a Start takes.
func (g *Game) Snapshot() statejson.State { return g.world.Export() }
