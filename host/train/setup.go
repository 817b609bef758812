package train

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/dugout-bots/dugout/plugins/homegrown"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// DefaultSeed is that of a new run that is given none.
const DefaultSeed = 1

// over returns the stored recipe of a brain of so many steps, with the user's file and flags set over it.
func (o *Options) over(stored string, steps int64) (Recipe, error) {
	recipe, err := parseRecipe(stored)
	if err != nil {
		return recipe, fmt.Errorf("the stored recipe is damaged: %w", err)
	}
	if o.RecipeFile != "" {
		learned := recipe.Physics.Canonical()
		if err := recipe.apply(o.RecipeFile); err != nil {
			return recipe, err
		}
		if recipe.Physics.Canonical() != learned {
			recipe.Adapting.FromStep = steps
		}
	}
	if o.Abilities != nil {
		recipe.Abilities.Enabled = o.Abilities
	}
	return recipe, recipe.Abilities.Check()
}

// begin prepares a new run, and writes nothing.
func (o *Options) begin() (*trainer, *checkpoint, error) {
	seed, stored := uint64(DefaultSeed), DefaultRecipe
	if o.Seed != nil {
		seed = *o.Seed
	}
	var policy *homegrown.Policy
	c := new(checkpoint)
	if o.From != nil {
		var err error
		policy, err = homegrown.Decode(o.From)
		if err != nil {
			return nil, nil, fmt.Errorf("--from: %w", err)
		}
		stored, c.Origin, c.StartSteps = cmp.Or(policy.Recipe, stored), brain.ContentHash(o.From), policy.Steps
	}
	recipe, err := o.over(stored, c.StartSteps)
	if err != nil {
		return nil, nil, err
	}
	if policy == nil {
		policy = homegrown.Untrained(recipe.Network.Hidden, game.Rand(seed).Fork(weightsStream))
	}
	if names := recipe.Abilities.Slots(); len(policy.Abilities) == 0 && len(names) > 0 {
		policy.AddAbilities(names)
		recipe.Firing.FromStep = policy.Steps
	}
	policy.Seed = seed
	t, err := o.newTrainer(recipe, policy, "the brain that --from names")
	if err != nil {
		return nil, nil, err
	}
	c.Best, err = t.snapshot().Encode()
	c.Milestone = c.Best
	return t, c, err
}

// resume prepares a run to go on from its checkpoint. The recipe may change, but for what the checkpoint depends on.
func (o *Options) resume(c *checkpoint) (*trainer, error) {
	policy, err := homegrown.Decode(c.Policy)
	if err != nil {
		return nil, fmt.Errorf("the checkpoint in %s: %w", o.Out, err)
	}
	recipe, err := o.over(policy.Recipe, policy.Steps)
	if err != nil {
		return nil, err
	}
	const cure = "leave that out to resume, or choose another --out"
	switch {
	case o.Seed != nil && *o.Seed != policy.Seed:
		return nil, fmt.Errorf("the run in %s has the seed %d, not --seed %d: %s", o.Out, policy.Seed, *o.Seed, cure)
	case o.From != nil && brain.ContentHash(o.From) != c.Origin:
		return nil, fmt.Errorf("the run in %s did not start from the brain that --from names: %s", o.Out, cure)
	}
	// With other arenas, abilities or physics, the episodes under way cannot go on, and new ones start.
	earlier, _ := parseRecipe(policy.Recipe) // over has read it
	sameGame := reflect.DeepEqual(earlier.Play, recipe.Play) && reflect.DeepEqual(earlier.Abilities, recipe.Abilities) &&
		earlier.Physics == recipe.Physics
	t, err := o.newTrainer(recipe, policy, "the run in "+o.Out)
	if err != nil {
		return nil, err
	}
	t.startSteps = c.StartSteps
	maps.Copy(t.rules.goals, c.Goals)
	if c.Learner != nil && !t.learner.Remember(c.Learner) {
		return nil, errors.New("the checkpoint in " + o.Out + " is damaged: its optimiser does not fit its network")
	}
	if !sameGame || !t.replay(c.Episodes) {
		t.beginEpisodes()
	}
	return t, nil
}

// newTrainer checks that a policy, which errors call whose, fits the recipe.
func (o *Options) newTrainer(recipe Recipe, policy *homegrown.Policy, whose string) (*trainer, error) {
	var hidden []int
	for _, layer := range policy.Layers[:len(policy.Layers)-1] {
		hidden = append(hidden, len(layer.Bias))
	}
	if !slices.Equal(hidden, recipe.Network.Hidden) {
		return nil, fmt.Errorf("%s has another shape: its network.hidden is %v, and the recipe's is %v", whose, hidden, recipe.Network.Hidden)
	}
	if names := recipe.Abilities.Slots(); !slices.Equal(names, policy.Abilities) {
		return nil, fmt.Errorf("%s has the abilities %v, not %v: to change them, start a new run --from a brain that has none", whose, policy.Abilities, names)
	}
	err := checkMemory(&recipe, policy, o.Workers)
	if err != nil {
		return nil, err
	}
	policy.Recipe, err = recipe.encode()
	if err != nil {
		return nil, err
	}
	return newTrainer(recipe, policy, o.Workers)
}
