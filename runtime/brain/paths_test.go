//go:build unix

package brain_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func TestPathsMayHoldSeparators(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, dir := range []string{"Smith, Ann", "v:lr=0.1"} {
		kit.OK(t, os.Mkdir(dir, 0o777))
		kit.Write(t, dir, "bot.wasm", "")
	}
	for list, want := range map[string]string{
		"nexto:beta=1, ./a.wasm":                       "[{nexto map[beta:1]} {./a.wasm map[]}]",
		"./Smith, Ann/bot.wasm:delay=1,nexto":          "[{./Smith, Ann/bot.wasm map[delay:1]} {nexto map[]}]",
		"nexto, v:lr=0.1/bot.wasm:lr=2":                "[{nexto map[]} {v:lr=0.1/bot.wasm map[lr:2]}]",
		"mlp:weights=Smith, Ann/bot.wasm:beta=1,necto": "[{mlp map[beta:1 weights:Smith, Ann/bot.wasm]} {necto map[]}]",
		`"./a,b:c=d/x":weights="e:f=g,h" ,nexto`:       "[{./a,b:c=d/x map[weights:e:f=g,h]} {nexto map[]}]",
		`./bot:name="Ann":weights=`:                    `[{./bot map[name:"Ann" weights:]}]`,
	} {
		var specs []string
		for _, written := range brain.SplitSpecs(list) {
			spec := kit.Must(brain.ParseSpec(written))(t)
			specs = append(specs, fmt.Sprintf("{%s %v}", spec.Name, spec.Options))
			again := kit.Must(brain.ParseSpec(spec.String()))(t)
			kit.Equal(t, "the spec, written and read again", fmt.Sprint(again.Name, again.Options), fmt.Sprint(spec.Name, spec.Options))
		}
		kit.Equal(t, list, fmt.Sprint(specs), want)
	}
}
