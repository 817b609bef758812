package wasm

import (
	"context"
	"encoding/binary"
	"fmt"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/dugout-bots/dugout/runtime/game"
)

const systemModule = wasi_snapshot_preview1.ModuleName

// WASI's error numbers.
const (
	success       = 0
	badDescriptor = 8
	notSupported  = 52
)

// system is the little of WASI that language runtimes need to start. It is ours,
// not wazero's, so that every call is charged for the work that it causes.
type system struct {
	nanoseconds uint64 // a clock that moves only when it is read
	rand        game.Rand
}

// readClock returns nanoseconds.
func (s *system) readClock() uint64 {
	s.nanoseconds += 1e6
	return s.nanoseconds
}

const fuelPerPrintedByte = 8

type systemCall func(g *guest, module api.Module, args []uint64) uint64

var systemCalls = map[string]systemCall{
	"args_sizes_get": noStrings, "environ_sizes_get": noStrings,
	"args_get": succeed, "environ_get": succeed, "sched_yield": succeed,
	"fd_prestat_get": noFile, "fd_fdstat_get": noFile, "fd_close": noFile, "fd_read": noFile, "fd_seek": noFile,
	"clock_time_get": func(g *guest, module api.Module, args []uint64) uint64 {
		binary.LittleEndian.PutUint64(view(module, args[2], 1, 8), g.readClock())
		return success
	},
	"poll_oneoff": func(_ *guest, module api.Module, args []uint64) uint64 { // a sleep ends at once
		clear(view(module, args[3], 1, 4))
		return success
	},
	"random_get": func(g *guest, module api.Module, args []uint64) uint64 {
		bytes := view(module, args[0], args[1], 1)
		g.burn(module, int64(len(bytes)))
		for i := range bytes {
			bytes[i] = byte(g.rand.Uint64())
		}
		return success
	},
	"proc_exit": func(_ *guest, _ api.Module, args []uint64) uint64 {
		panic(fmt.Errorf("exit with code %d", uint32(args[0])))
	},
	"fd_write": write,
}

func succeed(*guest, api.Module, []uint64) uint64 { return success }
func noFile(*guest, api.Module, []uint64) uint64  { return badDescriptor }

func noStrings(_ *guest, module api.Module, args []uint64) uint64 {
	clear(view(module, args[0], 1, 4))
	clear(view(module, args[1], 1, 4))
	return success
}

func write(g *guest, module api.Module, args []uint64) uint64 {
	if descriptor := uint32(args[0]); descriptor != 1 && descriptor != 2 {
		return badDescriptor
	}
	var total uint32
	for vectors := view(module, args[1], args[2], 8); len(vectors) > 0; vectors = vectors[8:] {
		text := view(module, uint64(binary.LittleEndian.Uint32(vectors)), uint64(binary.LittleEndian.Uint32(vectors[4:])), 1)
		g.burn(module, hostCallFuel+fuelPerPrintedByte*int64(len(text)))
		_, _ = g.output.Write(text)
		total += uint32(len(text))
	}
	binary.LittleEndian.PutUint32(view(module, args[3], 1, 4), total)
	return success
}

// addSystem offers every function of WASI, with wazero's signatures. Most only say no.
func addSystem(runtime wazero.Runtime) error {
	ctx := context.Background()
	standard, err := wasi_snapshot_preview1.NewBuilder(runtime).Compile(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = standard.Close(ctx) }()
	builder := runtime.NewHostModuleBuilder(systemModule)
	for name, definition := range standard.ExportedFunctions() {
		call := systemCalls[name]
		builder.NewFunctionBuilder().WithGoModuleFunction(api.GoModuleFunc(func(ctx context.Context, module api.Module, stack []uint64) {
			g, result := guestOf(ctx), uint64(notSupported)
			g.burn(module, hostCallFuel)
			if call != nil {
				result = call(g, module, stack)
			}
			stack[0] = result
		}), definition.ParamTypes(), definition.ResultTypes()).Export(name)
	}
	_, err = builder.Instantiate(ctx)
	return err
}
