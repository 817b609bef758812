package fuel_test

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
	"github.com/dugout-bots/dugout/runtime/wasm/internal/fuel"
)

const (
	budget       = 10 * fuel.SliceFuel
	seedPrograms = 150
)

var (
	errInvalid = errors.New("the module is not valid")
	errStopped = errors.New("it could not start, or was stopped for its fuel or its stack")
)

// run calls each exported function once, and describes all that can be seen of each call.
func run(t *testing.T, module []byte, argument uint32) (calls []string, err error) {
	ctx := t.Context()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter().WithMemoryLimitPages(8))
	defer func() { _ = runtime.Close(ctx) }()
	code, err := runtime.CompileModule(ctx, module)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errInvalid, err)
	}
	instance, err := runtime.InstantiateModule(ctx, code, wazero.NewModuleConfig().WithStartFunctions())
	if err != nil {
		return nil, errStopped
	}
	for _, name := range slices.Sorted(maps.Keys(code.ExportedFunctions())) {
		function := instance.ExportedFunction(name)
		definition := function.Definition()
		if slices.ContainsFunc(slices.Concat(definition.ParamTypes(), definition.ResultTypes()), func(kind api.ValueType) bool { return kind < api.ValueTypeF64 }) {
			continue // a reference is an address, which differs between runs
		}
		results, trap := function.Call(ctx, slices.Repeat([]uint64{uint64(argument)}, len(definition.ParamTypes()))...)
		reserve, stack := instance.ExportedGlobal(fuel.Reserve), instance.ExportedGlobal(fuel.Stack)
		if reserve != nil && stack != nil && (int64(reserve.Get()) < 0 || int64(stack.Get()) < 0) {
			return nil, errStopped
		}
		if trap == nil && stack != nil && len(calls) == 0 && stack.Get() != fuel.StackRoom {
			t.Errorf("%s returned, but left %d of the stack's room", name, stack.Get())
		}
		cause, _, _ := strings.Cut(fmt.Sprint(trap), "\n")
		memory, _ := instance.Memory().Read(0, instance.Memory().Size())
		calls = append(calls, fmt.Sprint(name, results, cause, len(memory), crc32.ChecksumIEEE(memory)))
	}
	return calls, nil
}

// compare reports whether the module ran to its end, both with fuel counting and without.
func compare(t *testing.T, module []byte, argument uint32) (compared bool) {
	instrumented, err := fuel.Instrument(module, budget)
	if err != nil || bytes.Contains(module, []byte("dugout:")) || bytes.Contains(module, []byte("\x04name")) {
		return false // wazero would allocate for whatever count a section of names claims
	}
	if !bytes.Contains(instrumented, []byte(fuel.Reserve)) || len(instrumented) > 100*len(module)+1000 {
		t.Errorf("%d bytes became %d, or have no fuel gauge", len(module), len(instrumented))
	}
	// The instrumented one goes first: only if it ends is the original sure to.
	got, err := run(t, instrumented, argument)
	if errors.Is(err, errInvalid) {
		runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter().WithMemoryLimitPages(8))
		defer func() { _ = runtime.Close(t.Context()) }()
		if _, refusal := runtime.CompileModule(t.Context(), module); refusal == nil {
			t.Errorf("the original is valid, but %v", err)
		}
	}
	if err != nil {
		return false
	}
	want, err := run(t, module, argument)
	if err == nil && !slices.Equal(got, want) {
		t.Errorf("the calls gave\n%q\nand without fuel counting\n%q", got, want)
	}
	return err == nil
}

func FuzzInstrument(f *testing.F) {
	f.Add(kit.Guest{Version: 1, ActionBytes: 32}.Bytes(), uint32(0))
	f.Add(kit.Guest{Import: "x"}.Bytes(), uint32(0))
	for seed := range uint32(20) {
		f.Add(randomProgram(game.Rand(seedPrograms+seed)), seed)
	}
	f.Fuzz(func(t *testing.T, module []byte, argument uint32) { compare(t, module, argument) })
}

func TestRandomProgramsComputeTheSameOrAreStopped(t *testing.T) {
	compared := 0
	for seed := range uint32(seedPrograms) {
		if compare(t, randomProgram(game.Rand(seed)), seed) {
			compared++
		}
	}
	kit.Within(t, "programs that ended; the rest loop or recurse", compared, seedPrograms/2, seedPrograms-1)
}
