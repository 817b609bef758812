package wasm_test

import (
	"log/slog"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
	"github.com/dugout-bots/dugout/runtime/wasm"
)

func verboseModule(t *testing.T, path string, log *kit.Output) brain.Module {
	loader := wasm.NewLoader(wasm.Options{Log: slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	module := kit.Must(loader.Load(path))(t)
	t.Cleanup(func() { kit.OK(t, module.Close()) })
	return module
}

func decideAt(instance brain.Instance, tick int64) error {
	return instance.Decide([]*brain.Call{{Observation: brain.Observation{Seat: 1, State: game.State{Tick: tick, CarCount: 2}}}})
}

func TestAGoGuestsOutputAndStacks(t *testing.T) {
	var log kit.Output
	instance := kit.Must(verboseModule(t, kit.Build(t, "runtime/testdata/rogue", "rogue.wasm"), &log).Open())(t)
	kit.Must(instance.Attach(1, brain.Options{"say": "on", "sin": "trap"}))(t)
	for tick := range int64(300) {
		kit.OK(t, decideAt(instance, tick))
	}
	kit.Equal(t, "stamped lines", strings.Count(log.String(), " seat=1 tick="), 600)
	log.Await(t, `seat=1 tick=299 text="err 1 299"`)
	kit.Refused(t, decideAt(instance, 480), "on purpose, at main.(*rogue).Decide main.go:")

	kit.Must(instance.Attach(1, brain.Options{"sin": "tree"}))(t)
	kit.Refused(t, decideAt(instance, 480), "out of fuel", "in main.tree")
}

func TestWhatAssemblyScriptImports(t *testing.T) {
	kit.Program(t, "wasm-ld")
	path := filepath.Join(t.TempDir(), "bot.wasm")
	kit.Run(t, exec.Command(kit.Program(t, "clang"), "--target=wasm32", "-nostdlib", "-Wl,--no-entry", "-o", path, "testdata/assemblyscript.c"))
	var log kit.Output
	instance := kit.Must(verboseModule(t, path, &log).Open())(t)
	_, err := instance.Attach(0, nil)
	kit.Refused(t, err, "Index out of range, at bot.ts:12:5")
	log.Await(t, "text=héllo\n")
	log.Await(t, `text="héllo 1.5 1"`)
}
