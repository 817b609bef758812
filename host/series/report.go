package series

import (
	"time"

	"github.com/dugout-bots/dugout/host/harness"
	"github.com/dugout-bots/dugout/host/roster"
	"github.com/dugout-bots/dugout/runtime/game"
)

// Report is what `play --json` prints.
type Report struct {
	Goals                [2]int              `json:"goals"`
	Wins                 [2]int              `json:"wins"`
	Minutes              float64             `json:"minutes"`
	Kickoffs             []float64           `json:"kickoffs"`
	Matches              []Outcome           `json:"matches"`
	Style                harness.Style       `json:"style"`
	Quality              harness.Quality     `json:"quality"`
	MaxDecisionsPerFrame int                 `json:"max_decisions_per_frame"`
	Seats                []roster.SeatReport `json:"seats"`
	Brains               []BrainCost         `json:"brains"`
}

// Outcome is one match.
type Outcome struct {
	Seed     uint64 `json:"seed"`
	Score    [2]int `json:"score"`
	Overtime bool   `json:"overtime"`
	Hash     string `json:"hash"`
}

// BrainCost is what one version of a brain cost, over all its seats. The steps are means.
type BrainCost struct {
	Brain       string  `json:"brain"`
	Version     string  `json:"version"`
	Loader      string  `json:"loader"`
	Decisions   int64   `json:"decisions"`
	Late        int     `json:"late"`
	Faults      int     `json:"faults"`
	MedianUS    float64 `json:"median_us"`
	P99US       float64 `json:"p99_us"`
	ObserveUS   float64 `json:"observe_us"`
	InferUS     float64 `json:"infer_us"`
	ChooseUS    float64 `json:"choose_us"`
	TransportUS float64 `json:"transport_us"`
}

func (t *totals) report() *Report {
	r := &Report{
		Minutes: t.tally.Minutes(), Kickoffs: t.tally.Kickoffs(), Matches: t.matches, Style: t.tally.Style(), Quality: t.tally.Quality(),
		MaxDecisionsPerFrame: t.mostDecisions, Seats: []roster.SeatReport{}, Brains: []BrainCost{},
	}
	for _, outcome := range t.matches {
		for team, goals := range outcome.Score {
			if r.Goals[team] += goals; goals > outcome.Score[game.Team(team).Opponent()] {
				r.Wins[team]++
			}
		}
	}
	for seat := range t.seats {
		r.Seats = append(r.Seats, t.seats[seat].Report())
	}
	for _, a := range t.brains {
		mean := func(sum time.Duration) float64 {
			return roster.Microseconds(sum / time.Duration(max(a.costs.Count(), 1)))
		}
		r.Brains = append(r.Brains, BrainCost{
			Brain: a.who.Brain, Version: a.who.Version, Loader: string(a.who.Loader),
			Decisions: a.costs.Count() + int64(a.late), Late: a.late, Faults: a.faults,
			MedianUS: roster.Microseconds(a.costs.Quantile(0.5)), P99US: roster.Microseconds(a.costs.Quantile(0.99)),
			ObserveUS: mean(a.spent.Observe), InferUS: mean(a.spent.Infer), ChooseUS: mean(a.spent.Choose), TransportUS: mean(a.spent.Transport),
		})
	}
	return r
}
