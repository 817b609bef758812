package cli

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"github.com/dugout-bots/dugout/abilities"
	"github.com/dugout-bots/dugout/host/config"
)

// specHelp gains a game's own brains when they are registered.
var specHelp = `A brain is NAME[:key=value]…. NAME is scripted, homegrown, necto, nexto, element,
immortal, karma, mlp, tier=T, or a path: .wasm for a sandboxed plugin, .toml for an RLBot bot,
or any other executable for a process plugin. The keys are beta, delay, weights, brain,
and clamp, kickoff, recovery, smoothing, roles and triggers, each on or off.
A path that holds a comma or a :key= may be put in double quotes.
Necto and Nexto are CC BY-NC-SA 4.0: not for commercial use.`

func addMatchFlags(flags *pflag.FlagSet, m *config.Match) {
	flags.Var(&m.Blue, "blue", "blue's brains, with commas between them; one fills the team")
	flags.Var(&m.Orange, "orange", "orange's brains")
	flags.Var(&m.Size, "size", "cars in a team that one brain fills: 1 to 4, or uneven as 2v3 (default 3)")
	flags.Var(&m.Length, "length", "live play in a match: 300, 5m or 5:00")
	flags.BoolVar(&m.Overtime, "overtime", m.Overtime, "play on from a draw until a goal")
	flags.Uint64Var(&m.Seed, "seed", m.Seed, "the first match's seed")
	addAbilitiesFlag(flags, &m.Abilities.Enabled)
}

func addAbilitiesFlag(flags *pflag.FlagSet, enabled *[]string) {
	flags.Func("abilities", "abilities to enable, a `list` from "+strings.Join(abilities.Names(), ", "), func(list string) error {
		*enabled = strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
		return nil
	})
}

// overrides remembers the flags that were given, to set them again over a file's settings.
type overrides struct {
	flags *pflag.FlagSet
	given []func() error
}

func rememberFlags(flags *pflag.FlagSet) *overrides {
	o := &overrides{flags: flags}
	flags.VisitAll(func(flag *pflag.Flag) { flag.Value = remembered{flag.Value, o} })
	return o
}

type remembered struct {
	pflag.Value
	by *overrides
}

func (r remembered) Set(written string) error {
	r.by.given = append(r.by.given, func() error { return r.Value.Set(written) })
	return r.Value.Set(written)
}

func (o *overrides) apply() error {
	for _, set := range o.given {
		if err := set(); err != nil {
			return err
		}
	}
	return nil
}

// covers reports whether a flag has set the key of a file.
func (o *overrides) covers(key string) bool {
	return o.flags.Changed(strings.ReplaceAll(key, "_", "-"))
}

func printJSON[T any](out io.Writer, value T) error {
	return failed(json.NewEncoder(out).Encode(value))
}
