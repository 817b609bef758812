package train

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/dugout-bots/dugout/abilities"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/text"
)

// Limits of a recipe.
const (
	maxHiddenLayers = 8
	maxWidth        = 1024
	maxCars         = 16384
	maxRoundSteps   = 1 << 20 // whose observations take about 700 MB
	maxSteps        = 1e15
)

// bound is the range of a key's values.
type bound struct {
	key       string
	values    Schedule
	low, high float64
}

func one[N int | int64 | Count | float64](value N) Schedule { return Schedule{{0, float64(value)}} }

func (r *Recipe) bounds() []bound {
	l := &r.Learning
	bounds := []bound{
		{"steps", one(r.Steps), 1, maxSteps},
		{"play.cars", one(r.Play.Cars), 2, maxCars},
		{"play.episode_seconds", one(r.Play.EpisodeSeconds), 1, 300},
		{"learning.horizon", one(l.Horizon), 2, float64(maxRoundSteps / max(r.Play.Cars, 1))},
		{"learning.minibatches", l.Minibatches, 1, float64(r.Play.Cars * l.Horizon)},
		{"learning.rate", l.Rate, 0, 1},
		{"learning.weight_decay", l.WeightDecay, 0, 1},
		{"learning.clip", l.Clip, 0.01, 1},
		{"learning.gamma", l.Gamma, 0, 1},
		{"learning.lambda", l.Lambda, 0, 1},
		{"learning.entropy", l.Entropy, 0, 10},
		{"learning.value_weight", l.ValueWeight, 0, 100},
		{"learning.side_weight", l.SideWeight, 0, 100},
		{"learning.sample_share", l.SampleShare, 0.01, 1},
		{"learning.team_spirit", l.TeamSpirit, 0, 1},
		{"firing.from_step", one(r.Firing.FromStep), 0, maxSteps},
		{"firing.imitation", r.Firing.Imitation, 0, 100},
		{"firing.least_rate", r.Firing.LeastRate, 0, 1},
		{"adapting.from_step", one(r.Adapting.FromStep), 0, maxSteps},
		{"adapting.least_rate", r.Adapting.LeastRate, 0, 1},
		{"matches.every_steps", one(r.Matches.EverySteps), 1, maxSteps},
		{"matches.minutes", one(r.Matches.Minutes), 0, 10_000},
	}
	for _, width := range r.Network.Hidden {
		bounds = append(bounds, bound{"network.hidden", one(width), 1, maxWidth})
	}
	for _, share := range r.Play.Starts {
		bounds = append(bounds, bound{"play.starts", one(share), 0, 1e6})
	}
	for _, shares := range r.Play.Teams {
		bounds = append(bounds, bound{"play.teams", shares, 0, 1e6})
	}
	for _, name := range rewardNames {
		bounds = append(bounds, bound{"rewards." + name, r.Rewards[name], -math.MaxFloat32, math.MaxFloat32})
	}
	return bounds
}

// checkUnits refuses a schedule that reaches further than any run does, because it was written in steps.
func (r *Recipe) checkUnits() (key []string, err error) {
	const mostMillions = 100_000
	for _, b := range r.bounds() {
		for _, p := range b.values {
			if p.millions >= mostMillions {
				return strings.Split(b.key, "."), fmt.Errorf("%s has a point at %.0f, but a schedule counts millions of steps: write %g",
					b.key, p.millions, p.millions/stepsPerMillion)
			}
		}
	}
	return nil, nil
}

// check returns the first mistake, and its key.
func (r *Recipe) check() (key []string, err error) {
	if key, err := r.checkNames(); err != nil {
		return key, err
	}
	for _, b := range r.bounds() {
		for _, p := range b.values {
			if !(p.value >= b.low && p.value <= b.high) {
				return strings.Split(b.key, "."), fmt.Errorf("%s has %.10g: expected %.10g to %.10g", b.key, p.value, b.low, b.high)
			}
		}
	}
	noCars := len(r.Play.Teams) == 0
	for _, shares := range r.Play.Teams {
		for _, p := range shares {
			noCars = noCars || total(r.Play.teamShares(int64(p.millions*stepsPerMillion))) == 0
		}
	}
	switch {
	case len(r.Network.Hidden) < 1 || len(r.Network.Hidden) > maxHiddenLayers:
		return []string{"network", "hidden"}, fmt.Errorf("network.hidden lists %d layers: expected 1 to %d", len(r.Network.Hidden), maxHiddenLayers)
	case noCars:
		return []string{"play", "teams"}, errors.New("play.teams gives no line-up a share")
	case total(r.Play.Starts) == 0:
		return []string{"play", "starts"}, errors.New("play.starts gives no start a share")
	}
	if key, err := r.Physics.Check(); err != nil {
		return []string{"physics", key}, err
	}
	if mistake, ok := errors.AsType[*abilities.SettingError](r.Abilities.Check()); ok {
		return append([]string{"abilities"}, mistake.Key...), mistake
	}
	return nil, nil
}

var lineUpPattern = regexp.MustCompile(fmt.Sprintf(`^[1-%d]v[0-%[1]d]$`, game.MaxTeamSize))

func (r *Recipe) checkNames() (key []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(r.Play.Teams)) {
		if !lineUpPattern.MatchString(name) {
			return []string{"play", "teams", name}, fmt.Errorf("line-up %q: expected such as 1v1, 3v2 or 1v0, with at most %d cars a team", name, game.MaxTeamSize)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Play.Starts)) {
		if starts[name] == nil {
			return []string{"play", "starts", name}, text.Unknown("start", name, slices.Sorted(maps.Keys(starts)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Rewards)) {
		if !slices.Contains(rewardNames[:], name) {
			return []string{"rewards", name}, text.Unknown("reward", name, rewardNames[:])
		}
	}
	return nil, nil
}
