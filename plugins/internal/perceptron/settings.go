// Package perceptron loads and runs plain multilayer policies, and says how each is played.
package perceptron

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dugout-bots/dugout/plugins/internal/actions"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/text"
)

// The action heads and activations, by the names that a settings file uses.
const (
	Lookup        = "lookup"
	LookupMasked  = "lookup-masked"
	Immortal      = "immortal"
	MultiDiscrete = "multi-discrete"
	Continuous    = "continuous"

	ReLU      = "relu"
	LeakyReLU = "leaky-relu"
	Tanh      = "tanh"
)

var outputWidths = map[string]int{
	Lookup: len(actions.Nexto), LookupMasked: len(actions.Nexto), Immortal: len(actions.Immortal),
	MultiDiscrete: 5*3 + 3*2, Continuous: 2 * 8,
}

var activations = []string{ReLU, LeakyReLU, Tanh}

// The keys of a settings file that Settings holds.
const (
	KeyObservation  = "observation"
	KeyTeamSize     = "team_size"
	KeyPadding      = "padding"
	KeyActions      = "actions"
	KeyActivation   = "activation"
	KeyEveryTicks   = "every_ticks"
	KeyDelayTicks   = "delay_ticks"
	KeyNoYawInJumps = "no_yaw_in_jumps"
)

// Settings is what a file of weights does not say about its policy.
type Settings struct {
	Observation string
	TeamSize    int  // the observation has slots for this many cars a team
	Padding     bool // a slot without a car is all zeros
	Actions     string
	Activation  string
	EveryTicks  int
	DelayTicks  int
	// NoYawInJumps releases yaw while jump is pressed, as Element and Immortal do.
	NoYawInJumps bool
}

// Known holds the settings of the published bots.
var Known = map[string]Settings{
	"element":  {Observation: Advanced, TeamSize: 1, Actions: MultiDiscrete, Activation: ReLU, EveryTicks: 8, DelayTicks: 7, NoYawInJumps: true},
	"immortal": {Observation: Advanced, TeamSize: 1, Actions: Immortal, Activation: LeakyReLU, EveryTicks: 6, DelayTicks: 5, NoYawInJumps: true},
	"karma":    {Observation: DefaultScaled, TeamSize: 1, Actions: Lookup, Activation: ReLU, EveryTicks: 8, DelayTicks: 7},
}

// Layout returns the layout of a checked observation.
func (s Settings) Layout() Layout {
	return layouts[slices.IndexFunc(layouts, func(l Layout) bool { return l.Name == s.Observation })]
}

// Value returns a key's value as TOML.
func (s Settings) Value(key string) string {
	return map[string]string{
		KeyObservation: strconv.Quote(s.Observation), KeyTeamSize: strconv.Itoa(s.TeamSize), KeyPadding: strconv.FormatBool(s.Padding),
		KeyActions: strconv.Quote(s.Actions), KeyActivation: strconv.Quote(s.Activation),
		KeyEveryTicks: strconv.Itoa(s.EveryTicks), KeyDelayTicks: strconv.Itoa(s.DelayTicks), KeyNoYawInJumps: strconv.FormatBool(s.NoYawInJumps),
	}[key]
}

// String is the form that travels as brain.NetworkInfo.Settings and in chunks.
// Built plugins read the first six words, so later settings follow them.
func (s Settings) String() string {
	words := fmt.Sprintf("%s %s %s %d %d %t", s.Observation, s.Actions, s.Activation, s.EveryTicks, s.DelayTicks, s.NoYawInJumps)
	if s.TeamSize != 1 || s.Padding {
		words += fmt.Sprintf(" %d %t", s.TeamSize, s.Padding)
	}
	return words + "\n"
}

// ParseSettings is the inverse of Settings.String.
func ParseSettings(words string) (Settings, error) {
	var s Settings
	const withoutTeams = " 1 false" // read only if the text ends after six words
	_, err := fmt.Sscan(words+withoutTeams, &s.Observation, &s.Actions, &s.Activation, &s.EveryTicks, &s.DelayTicks, &s.NoYawInJumps, &s.TeamSize, &s.Padding)
	if err != nil {
		return s, fmt.Errorf("the network's settings %q are not those of an MLP: %w", words, err)
	}
	_, err = WrittenOf(&s).Check()
	return s, err
}

// Written is the settings as a file has them: nil where it is silent.
type Written struct {
	Observation  *string `toml:"observation"`
	TeamSize     *int    `toml:"team_size"`
	Padding      *bool   `toml:"padding"`
	Actions      *string `toml:"actions"`
	Activation   *string `toml:"activation"`
	EveryTicks   *int    `toml:"every_ticks"`
	DelayTicks   *int    `toml:"delay_ticks"`
	NoYawInJumps bool    `toml:"no_yaw_in_jumps"`
}

// WrittenOf returns a Written that points at every one of the settings.
func WrittenOf(s *Settings) Written {
	return Written{&s.Observation, &s.TeamSize, &s.Padding, &s.Actions, &s.Activation, &s.EveryTicks, &s.DelayTicks, s.NoYawInJumps}
}

// Check puts the names in their plain form, and returns the key of the first mistake.
func (w Written) Check() (key string, err error) {
	var observations []string
	for _, layout := range layouts {
		observations = append(observations, layout.Name)
	}
	for _, choice := range []struct {
		key   string
		value *string
		valid []string
	}{
		{KeyObservation, w.Observation, slices.Sorted(slices.Values(observations))},
		{KeyActions, w.Actions, slices.Sorted(maps.Keys(outputWidths))},
		{KeyActivation, w.Activation, activations},
	} {
		if choice.value == nil {
			continue
		}
		*choice.value = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(*choice.value)), "_", "-")
		if !slices.Contains(choice.valid, *choice.value) {
			return choice.key, text.Unknown(choice.key, *choice.value, choice.valid)
		}
	}
	for _, number := range []struct {
		key       string
		value     *int
		low, high int
	}{
		{KeyTeamSize, w.TeamSize, 1, game.MaxCars},
		{KeyEveryTicks, w.EveryTicks, 1, brain.MaxEveryTicks},
		{KeyDelayTicks, w.DelayTicks, 0, brain.MaxDelayTicks},
	} {
		if number.value != nil && (*number.value < number.low || *number.value > number.high) {
			return number.key, fmt.Errorf("%s = %d: expected %d to %d", number.key, *number.value, number.low, number.high)
		}
	}
	return "", nil
}
