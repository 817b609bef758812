// Package perceptron loads and runs plain multilayer policies, and says how each is played.
package perceptron

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dugout-bots/dugout/plugins/internal/actions"
	"github.com/dugout-bots/dugout/plugins/internal/nn"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/text"
)

// The observations and action tables, by the names that a settings file uses.
const (
	Advanced      = "advanced"       // RLGym's AdvancedObs
	Default       = "default"        // RLGym's DefaultObs
	DefaultScaled = "default-scaled" // DefaultObs with the scales of rlgym-ppo's example

	Lookup        = "lookup"
	Immortal      = "immortal"
	MultiDiscrete = "multi-discrete"
)

var (
	inputWidths  = map[string]int{Advanced: 107, Default: 89, DefaultScaled: 89}
	outputWidths = map[string]int{Lookup: len(actions.Nexto), Immortal: len(actions.Immortal), MultiDiscrete: 5*3 + 3*2}
	activations  = map[string]nn.Activation{"relu": nn.ReLU, "leaky-relu": 0.01}
)

// Settings is what a file of weights does not say about its policy.
type Settings struct {
	Observation string `toml:"observation"`
	Actions     string `toml:"actions"`
	Activation  string `toml:"activation"`
	EveryTicks  int    `toml:"every_ticks"`
	DelayTicks  int    `toml:"delay_ticks"`
	// NoYawInJumps releases yaw while jump is pressed, as Element and Immortal do.
	NoYawInJumps bool `toml:"no_yaw_in_jumps"`
}

// Known holds the settings of the published bots.
var Known = map[string]Settings{
	"element":  {Advanced, MultiDiscrete, "relu", 8, 7, true},
	"immortal": {Advanced, Immortal, "leaky-relu", 6, 5, true},
	"karma":    {DefaultScaled, Lookup, "relu", 8, 7, false},
}

// Check puts the names in their plain form, and returns the key of the first mistake.
func (s *Settings) Check() (key string, err error) {
	for _, choice := range []struct {
		key   string
		value *string
		valid []string
	}{
		{"observation", &s.Observation, slices.Sorted(maps.Keys(inputWidths))},
		{"actions", &s.Actions, slices.Sorted(maps.Keys(outputWidths))},
		{"activation", &s.Activation, slices.Sorted(maps.Keys(activations))},
	} {
		*choice.value = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(*choice.value)), "_", "-")
		if !slices.Contains(choice.valid, *choice.value) {
			return choice.key, text.Unknown(choice.key, *choice.value, choice.valid)
		}
	}
	if s.EveryTicks < 1 || s.EveryTicks > brain.MaxEveryTicks {
		return "every_ticks", fmt.Errorf("every_ticks = %d: expected 1 to %d", s.EveryTicks, brain.MaxEveryTicks)
	}
	if s.DelayTicks < 0 || s.DelayTicks > brain.MaxDelayTicks {
		return "delay_ticks", fmt.Errorf("delay_ticks = %d: expected 0 to %d", s.DelayTicks, brain.MaxDelayTicks)
	}
	return "", nil
}

// String is the form that travels as brain.NetworkInfo.Settings.
func (s Settings) String() string {
	return fmt.Sprintln(s.Observation, s.Actions, s.Activation, s.EveryTicks, s.DelayTicks, s.NoYawInJumps)
}

// ParseSettings is the inverse of Settings.String.
func ParseSettings(written string) (s Settings, err error) {
	if _, err = fmt.Sscan(written, &s.Observation, &s.Actions, &s.Activation, &s.EveryTicks, &s.DelayTicks, &s.NoYawInJumps); err != nil {
		return s, fmt.Errorf("the network's settings %q are not those of an MLP: %w", written, err)
	}
	_, err = s.Check()
	return s, err
}
