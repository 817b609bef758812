package abilities_test

import (
	"slices"
	"testing"

	"github.com/dugout-bots/dugout/abilities"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

type renamed struct {
	lob
	name string
}

func (r renamed) Name() string { return r.name }

type unset struct{ renamed }

func (unset) Settings() abilities.Settings { return abilities.Settings{} }

func TestRegisterRefusesMistakes(t *testing.T) {
	kit.Refused(t, abilities.Register(lob{}), `already an ability "lob"`)
	kit.Refused(t, abilities.Register(renamed{name: "dash"}), `already an ability "dash"`)
	kit.Refused(t, abilities.Register(renamed{name: "Big Lob"}), "lower-case")
	kit.Refused(t, abilities.Register(unset{renamed{name: "unset"}}), "abilities.unset.range")
	kit.Refused(t, abilities.RegisterRule("lobb", nil), "lobb", "lob")
}

func TestARuleReplacesABuiltInOne(t *testing.T) {
	kit.OK(t, abilities.RegisterRule("Freeze", func(_ *game.State, seat int) bool { return seat == 1 }))
	t.Cleanup(func() { kit.OK(t, abilities.RegisterRule("freeze", nil)) })
	config := abilities.DefaultConfig()
	config.Enabled = []string{" Freeze", "LOB", "freeze"}
	kit.Equal(t, "the slots", slices.Equal(config.Slots(), []string{"freeze", "lob"}), true)

	system, state := kit.Must(abilities.New(config))(t), game.State{CarCount: 2}
	system.Describe(&state)
	kit.Equal(t, "the second slot", state.Abilities[1], game.Ability{Kind: game.CustomAbility, Range: 500})
	kit.Equal(t, "seat 0 fires", system.Trigger(&state, 0), 0)
	kit.Equal(t, "seat 1 fires", system.Trigger(&state, 1), 1)
	state.Cars[1].Cooldowns[0] = 1
	kit.Equal(t, "while it cools down, seat 1 fires", system.Trigger(&state, 1), 0)
}
