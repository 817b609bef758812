package wasm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/brain/wire"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/pluginlog"
	"github.com/dugout-bots/dugout/runtime/wasm/internal/fuel"
)

// guest is one instance of a program. Host functions find it in their context.
type guest struct {
	program *program
	ctx     context.Context
	module  api.Module
	output  *pluginlog.Writer

	attach, decide        api.Function
	reserve, slice, stack api.MutableGlobal
	buffer                uint32 // the address of the guest's message buffer
	arguments             [1]uint64

	system
	inference
}

// maxErrorBytes leaves room for a panic's stack.
const maxErrorBytes = 4096

type guestKey struct{}

func guestOf(ctx context.Context) *guest { return ctx.Value(guestKey{}).(*guest) }

var errOutOfFuel = errors.New("the guest ran out of fuel: it loops without end, or does too much in one call")

// Open implements brain.Module.
func (p *program) Open() (brain.Instance, error) {
	g := &guest{program: p, output: p.output.Stream(), inference: inference{attaching: -1}}
	g.ctx = context.WithValue(withAllocator(context.Background()), guestKey{}, g)
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions()
	module, err := p.runtime.InstantiateModule(g.ctx, p.code, config)
	if err != nil {
		return nil, fmt.Errorf("the guest did not start: %s", firstLine(err))
	}
	g.module = module
	if err := g.start(); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	return g, nil
}

func (g *guest) start() error {
	global := func(name string) api.MutableGlobal { return g.module.ExportedGlobal(name).(api.MutableGlobal) }
	g.reserve, g.slice, g.stack = global(fuel.Reserve), global(fuel.Slice), global(fuel.Stack)
	g.attach, g.decide = g.module.ExportedFunction(attachExport), g.module.ExportedFunction(decideExport)
	if initialize := g.module.ExportedFunction("_initialize"); initialize != nil {
		if _, err := g.call(initialize, 0, setupFuel); err != nil {
			return fmt.Errorf("while starting, %w", err)
		}
	}
	version, err := g.call(g.module.ExportedFunction(versionExport), 0, decisionFuel)
	if err != nil {
		return err
	}
	if err := wire.CheckVersion(int(int32(version))); err != nil {
		return err
	}
	g.buffer, err = g.call(g.module.ExportedFunction(bufferExport), wire.MaxMessageBytes, decisionFuel)
	if err != nil {
		return err
	}
	if _, inside := g.module.Memory().Read(g.buffer, wire.MaxMessageBytes); !inside || g.buffer == 0 {
		return fmt.Errorf("%s must return the address of %d bytes of the guest's memory", bufferExport, wire.MaxMessageBytes)
	}
	return nil
}

func (g *guest) call(function api.Function, argument int, budget int64) (uint32, error) {
	g.reserve.Set(uint64(budget))
	g.slice.Set(fuel.SliceFuel)
	g.stack.Set(fuel.StackRoom)
	g.arguments[0] = uint64(argument)
	err := function.CallWithStack(g.ctx, g.arguments[:])
	switch {
	case err == nil:
		return uint32(g.arguments[0]), nil
	case int64(g.reserve.Get()) < 0:
		return 0, fmt.Errorf("%w%s", errOutOfFuel, stackOf(err))
	case int64(g.stack.Get()) < 0:
		return 0, fmt.Errorf("the guest's calls nest too deeply: it may recurse without end%s", stackOf(err))
	default:
		return 0, fmt.Errorf("the guest trapped: %s%s", firstLine(err), cmp.Or(g.output.LastWords(), stackOf(err)))
	}
}

// burn charges for a host call. With too little fuel it ends the guest's call.
func (g *guest) burn(module api.Module, cost int64) {
	if g.reserve == nil { // a start section runs before Open has the module
		g.reserve = module.ExportedGlobal(fuel.Reserve).(api.MutableGlobal)
	}
	left := int64(g.reserve.Get()) - cost
	g.reserve.Set(uint64(left))
	if left < 0 {
		panic(errOutOfFuel)
	}
}

// messages returns the guest's buffer. It is valid until the next call.
func (g *guest) messages() []byte {
	buffer, _ := g.module.Memory().Read(g.buffer, wire.MaxMessageBytes) // start checked it, and memory never shrinks
	return buffer
}

// ask runs a function on the request in the buffer and returns its reply.
func (g *guest) ask(function api.Function, request []byte, budget int64) ([]byte, error) {
	if len(request) > wire.MaxMessageBytes {
		return nil, fmt.Errorf("a request of %d bytes is over the limit of %d", len(request), wire.MaxMessageBytes)
	}
	length, err := g.call(function, len(request), budget)
	switch size := int64(int32(length)); {
	case err != nil:
		return nil, err
	case max(size, -size) > wire.MaxMessageBytes:
		return nil, fmt.Errorf("the guest gives its answer a length of %d bytes", size)
	case size < 0:
		return nil, errors.New(wire.Printable(g.messages()[:min(-size, maxErrorBytes)]))
	}
	return g.messages()[:length], nil
}

func (g *guest) Attach(seat int, options brain.Options) (brain.Info, error) {
	if seat < 0 || seat >= game.MaxCars {
		return brain.Info{}, fmt.Errorf("there is no seat %d", seat)
	}
	g.attaching, g.weights, g.networks[seat] = seat, options["weights"], nil
	defer func() { g.attaching = -1 }()
	reply, err := g.ask(g.attach, wire.AppendSetup(g.messages()[:0], seat, options), setupFuel)
	var info brain.Info
	if err == nil {
		info, err = wire.ReadHandshake(reply)
	}
	if err != nil && g.openErr != nil && err.Error() == g.openErr.Error() {
		return info, g.openErr // the guest can pass on only the text, and callers need the cause
	}
	return info, err
}

func (g *guest) Decide(calls []*brain.Call) error {
	for _, call := range calls {
		cost := brain.Cost{Start: time.Now()}
		request := wire.AppendObservation(g.messages()[:0], call)
		g.output.BeginDecision(call.Observation.Seat, call.Observation.State.Tick)
		g.entered, g.observing, g.inferring = time.Now(), 0, 0
		reply, err := g.ask(g.decide, request, decisionFuel)
		inside := time.Since(g.entered)
		g.output.EndDecision()
		if err == nil {
			err = wire.ReadAction(reply, call)
		}
		if err != nil {
			return err
		}
		cost.Observe, cost.Infer, cost.Choose = g.observing, g.inferring, inside-g.observing-g.inferring
		cost.Transport = time.Since(cost.Start) - inside
		call.Cost = cost
	}
	return nil
}

func (g *guest) Close() error {
	g.output.Flush()
	return g.module.Close(context.Background())
}
