package train

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/dugout-bots/dugout/abilities"
	"github.com/dugout-bots/dugout/host/train/internal/ppo"
	"github.com/dugout-bots/dugout/plugins/homegrown"
	"github.com/dugout-bots/dugout/runtime/game"
)

// Labels of the random streams that come from a run's seed.
const (
	weightsStream = iota
	episodesStream
	choicesStream
	shuffleStream
	matchesStream
)

// trainer plays and learns in rounds. It knows no files and no clock.
type trainer struct {
	recipe     Recipe
	policy     homegrown.Policy // whose layers are out of date: the learner has them
	network    *ppo.Network
	learner    *ppo.Learner
	rules      *rules
	episodes   []*episode
	groups     []*group
	samples    []ppo.Sample
	workers    int
	startSteps int64 // of the policy when the run began
}

func newTrainer(recipe Recipe, policy *homegrown.Policy, workers int) (*trainer, error) {
	system, err := abilities.New(recipe.Abilities)
	if err != nil {
		return nil, err
	}
	t := &trainer{recipe: recipe, policy: *policy, workers: workers, startSteps: policy.Steps}
	t.network = ppo.NewNetwork(policy.Layers)
	t.learner = ppo.NewLearner(t.network, workers)
	t.rules = &rules{
		play: recipe.Play, physics: recipe.Physics, abilities: *system, hasAbilities: len(policy.Abilities) > 0,
		player: policy.NewPlayer(), goals: goalPools{},
	}
	t.lineUp()
	return t, nil
}

// lineUp starts new episodes, if the recipe now asks for other teams than are playing.
func (t *trainer) lineUp() {
	wanted := t.recipe.Play.lineUps(t.policy.Steps)
	if slices.EqualFunc(t.episodes, wanted, func(e *episode, teams []game.Team) bool { return slices.Equal(e.teams, teams) }) {
		return
	}
	t.episodes = nil
	for _, teams := range wanted {
		t.episodes = append(t.episodes, &episode{rules: t.rules, teams: teams})
	}
	t.beginEpisodes()
	t.groups, t.samples = newGroups(t.episodes, t.recipe.Learning.Horizon, t.network.Inputs())
}

func (t *trainer) beginEpisodes() {
	for i, e := range t.episodes {
		e.begin(t.stream(episodesStream).Fork(uint64(i)))
	}
}

// stream returns randomness that depends only on the seed, the label and the steps so far.
func (t *trainer) stream(label uint64) game.Rand {
	return game.Rand(t.policy.Seed).Fork(label).Fork(uint64(t.policy.Steps))
}

// round plays every car for the horizon, and learns from it.
func (t *trainer) round() (played counts, learned ppo.Measures, err error) {
	l, steps := &t.recipe.Learning, t.policy.Steps
	r := &rollout{
		horizon: l.Horizon, weights: t.recipe.weightsAt(steps), teamSpirit: l.TeamSpirit.at(steps),
		discounts: discounts(l.Gamma.at(steps), l.Lambda.at(steps)),
	}
	t.learner.Each(len(t.groups), func(job int, pass *ppo.Pass) {
		t.groups[job].play(r, pass, t.stream(choicesStream).Fork(uint64(job)))
	})
	for _, g := range t.groups {
		played.add(g.counts)
		t.rules.goals.add(g.goals)
	}
	learned, err = t.learner.Learn(t.samples, t.settings(), t.stream(shuffleStream))
	t.policy.Steps += int64(len(t.samples))
	t.lineUp()
	return played, learned, err
}

// settings returns what the recipe's schedules say now.
func (t *trainer) settings() ppo.Settings {
	l, steps := &t.recipe.Learning, t.policy.Steps
	// A young run's average spans less, or it would hardly have left the start.
	const mostOfRun = 1.0 / 8
	round := float32(len(t.samples))
	averaged := min(float32(l.AverageSteps), mostOfRun*float32(steps-t.startSteps))
	settings := ppo.Settings{
		Minibatches: int(math.Round(float64(l.Minibatches.at(steps)))), SampleShare: l.SampleShare.at(steps),
		Rate: l.Rate.at(steps), WeightDecay: l.WeightDecay.at(steps), Clip: l.Clip.at(steps), Entropy: l.Entropy.at(steps),
		ValueWeight: l.ValueWeight.at(steps), SideWeight: l.SideWeight.at(steps), Averaging: round / max(averaged, round),
	}
	if adapting := t.recipe.Adapting; adapting.FromStep > 0 {
		settings.Rate = max(settings.Rate, adapting.LeastRate.at(steps-adapting.FromStep))
	}
	if t.rules.hasAbilities {
		firing := t.recipe.Firing
		steps -= firing.FromStep
		settings.Rate, settings.Imitation = max(settings.Rate, firing.LeastRate.at(steps)), firing.Imitation.at(steps)
	}
	return settings
}

// snapshot returns the policy as it is now, with the averaged weights.
func (t *trainer) snapshot() *homegrown.Policy {
	policy := t.policy
	policy.Layers = t.learner.Average()
	return &policy
}

func (t *trainer) histories() (all []history) {
	for _, e := range t.episodes {
		all = append(all, e.history)
	}
	return all
}

// replay brings every episode to where a checkpoint left it, and reports whether it could.
func (t *trainer) replay(histories []history) bool {
	if len(histories) != len(t.episodes) {
		return false
	}
	var failed atomic.Bool
	t.learner.Each(len(histories), func(i int, _ *ppo.Pass) {
		if !t.episodes[i].replay(histories[i], t.network.Inputs()) {
			failed.Store(true)
		}
	})
	return !failed.Load()
}
