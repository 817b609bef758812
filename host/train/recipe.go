package train

import (
	_ "embed" // for the default recipe
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/dugout-bots/dugout/abilities"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/text/tomlfile"
)

// DefaultRecipe is the TOML file that made the shipped brain.
//
//go:embed recipe.toml
var DefaultRecipe string

// Recipe is everything about a run but its seed and its length. recipe.toml explains each key.
type Recipe struct {
	Steps   Count `toml:"steps"`
	Network struct {
		Hidden []int `toml:"hidden"`
	} `toml:"network"`
	Play     playRecipe `toml:"play"`
	Learning struct {
		Horizon      int      `toml:"horizon"`
		Minibatches  Schedule `toml:"minibatches"`
		Rate         Schedule `toml:"rate"`
		WeightDecay  Schedule `toml:"weight_decay"`
		Clip         Schedule `toml:"clip"`
		Gamma        Schedule `toml:"gamma"`
		Lambda       Schedule `toml:"lambda"`
		Entropy      Schedule `toml:"entropy"`
		ValueWeight  Schedule `toml:"value_weight"`
		SideWeight   Schedule `toml:"side_weight"`
		SampleShare  Schedule `toml:"sample_share"`
		TeamSpirit   Schedule `toml:"team_spirit"`
		AverageSteps Count    `toml:"average_steps"`
	} `toml:"learning"`
	Rewards  map[string]Schedule `toml:"rewards"`
	Firing   *firingRecipe       `toml:"firing"`
	Adapting *adaptingRecipe     `toml:"adapting"`
	Matches  struct {
		EverySteps Count   `toml:"every_steps"`
		Minutes    float64 `toml:"minutes"`
	} `toml:"matches"`
	Abilities abilities.Config `toml:"abilities"`
	Physics   game.Physics     `toml:"physics,omitempty"`
}

type playRecipe struct {
	Cars           int                 `toml:"cars"`
	EpisodeSeconds float64             `toml:"episode_seconds"`
	Teams          map[string]Schedule `toml:"teams"`
	Starts         map[string]float64  `toml:"starts"`
}

// firingRecipe is how a brain learns abilities. Its schedules count from FromStep.
type firingRecipe struct {
	FromStep  int64    `toml:"from_step"`
	Imitation Schedule `toml:"imitation"`
	LeastRate Schedule `toml:"least_rate"`
}

// adaptingRecipe is how a trained brain learns other physics. Its schedule counts from FromStep, which is 0 until they change.
type adaptingRecipe struct {
	FromStep  int64    `toml:"from_step"`
	LeastRate Schedule `toml:"least_rate"`
}

// parseRecipe reads a whole recipe: the default, or one that a run or a policy has stored.
func parseRecipe(written string) (Recipe, error) {
	var defaults Recipe
	if _, err := toml.Decode(DefaultRecipe, &defaults); err != nil {
		return defaults, err
	}
	// One that was stored before a key existed gets that key's default.
	r := Recipe{Learning: defaults.Learning, Firing: defaults.Firing, Adapting: defaults.Adapting}
	r.Abilities, r.Physics = abilities.DefaultConfig(), game.StandardPhysics()
	if _, err := toml.Decode(written, &r); err != nil {
		return r, err
	}
	_, err := r.check()
	return r, err
}

// apply sets the keys that a user's file has. Its teams and starts replace the earlier ones whole.
func (r *Recipe) apply(path string) error {
	file, err := tomlfile.Read(path)
	if err != nil {
		return err
	}
	earlier := r.Play
	r.Play.Teams, r.Play.Starts = nil, nil
	if err := tomlfile.Decode(file, r); err != nil {
		return err
	}
	if r.Play.Teams == nil {
		r.Play.Teams = earlier.Teams
	}
	if r.Play.Starts == nil {
		r.Play.Starts = earlier.Starts
	}
	for _, check := range []func() ([]string, error){r.check, r.checkUnits} {
		if key, err := check(); err != nil {
			return file.At(err, key...)
		}
	}
	return nil
}

func (r *Recipe) encode() (string, error) {
	used := *r
	if len(r.Abilities.Enabled) == 0 {
		used.Firing = nil
	}
	if r.Adapting.FromStep == 0 {
		used.Adapting = nil
	}
	if r.Physics.IsZero() {
		used.Physics = game.Physics{}
	}
	var written strings.Builder
	encoder := toml.NewEncoder(&written)
	encoder.Indent = ""
	err := encoder.Encode(used)
	return written.String(), err
}

// total adds up shares in a fixed order.
func total(shares map[string]float64) (sum float64) {
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		sum += shares[name]
	}
	return sum
}

func (p *playRecipe) teamShares(steps int64) map[string]float64 {
	shares := map[string]float64{}
	for name, schedule := range p.Teams {
		shares[name] = float64(schedule.at(steps))
	}
	return shares
}

// lineUpSteps is how often line-ups follow their schedules. A change starts every episode anew, so it must be rare.
const lineUpSteps = stepsPerMillion

// lineUps returns the teams of each arena. Every line-up with a share gets at least one.
func (p *playRecipe) lineUps(steps int64) (all [][]game.Team) {
	shares := p.teamShares(steps - steps%lineUpSteps)
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		blue, orange := int(name[0]-'0'), int(name[2]-'0')
		teams := slices.Concat(slices.Repeat([]game.Team{game.Blue}, blue), slices.Repeat([]game.Team{game.Orange}, orange))
		if shares[name] > 0 {
			arenas := math.Round(float64(p.Cars) * shares[name] / total(shares) / float64(len(teams)))
			all = append(all, slices.Repeat([][]game.Team{teams}, max(int(arenas), 1))...)
		}
	}
	return all
}
