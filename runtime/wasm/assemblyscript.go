package wasm

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"golang.org/x/text/encoding/unicode"

	"github.com/dugout-bots/dugout/runtime/brain/wire"
)

// assemblyScriptModule is where AssemblyScript's standard library looks for its host, unless it is built otherwise.
const assemblyScriptModule = "env"

// traceValues is how many numbers AssemblyScript's trace takes.
const traceValues = 5

func addAssemblyScript(runtime wazero.Runtime) error {
	builder := runtime.NewHostModuleBuilder(assemblyScriptModule)
	offer := func(name string, params, results []api.ValueType, call func(g *guest, module api.Module, stack []uint64)) {
		builder.NewFunctionBuilder().WithGoModuleFunction(api.GoModuleFunc(func(ctx context.Context, module api.Module, stack []uint64) {
			g := guestOf(ctx)
			g.burn(module, hostCallFuel)
			call(g, module, stack)
		}), params, results).Export(name)
	}
	f64 := []api.ValueType{api.ValueTypeF64}
	offer("abort", i32s(4), nil, abort)
	offer("trace", append(i32s(2), slices.Repeat(f64, traceValues)...), nil, trace)
	offer("seed", nil, f64, func(g *guest, _ api.Module, stack []uint64) {
		stack[0] = api.EncodeF64(float64(uint32(g.rand.Uint64())))
	})
	for _, name := range []string{"Date.now", "performance.now"} {
		offer(name, nil, f64, func(g *guest, _ api.Module, stack []uint64) {
			stack[0] = api.EncodeF64(float64(g.readClock() / 1e6)) // in milliseconds
		})
	}
	for _, level := range []string{"log", "debug", "info", "warn", "error"} {
		offer("console."+level, i32s(1), nil, func(g *guest, module api.Module, stack []uint64) {
			fmt.Fprintln(g.output, g.readString(module, stack[0]))
		})
	}
	_, err := builder.Instantiate(context.Background())
	return err
}

// abort is abort(message, file, line, column), which a failed assertion or a throw calls.
func abort(g *guest, module api.Module, stack []uint64) {
	message, file := g.readString(module, stack[0]), g.readString(module, stack[1])
	panic(fmt.Errorf("abort: %.1000s, at %.200s:%d:%d", message, file, uint32(stack[2]), uint32(stack[3])))
}

// trace is trace(message, count, values…).
func trace(g *guest, module api.Module, stack []uint64) {
	line := g.readString(module, stack[0])
	for _, value := range stack[2:][:min(uint32(stack[1]), traceValues)] {
		line += fmt.Sprint(" ", api.DecodeF64(value))
	}
	fmt.Fprintln(g.output, line)
}

// readString reads an AssemblyScript string: UTF-16, after its length in bytes. The address 0 is null.
func (g *guest) readString(module api.Module, address uint64) string {
	const lengthBytes = 4
	if uint32(address) == 0 {
		return ""
	}
	length := binary.LittleEndian.Uint32(view(module, address-lengthBytes, 1, lengthBytes))
	g.burn(module, fuelPerPrintedByte*int64(length))
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(view(module, address, uint64(length), 1))
	return wire.Printable(text)
}
