package wasm

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/brain/wire"
	"github.com/dugout-bots/dugout/runtime/game"
)

const (
	networksModule = "dugout"

	hostCallFuel        = 50
	openFuel            = setupFuel / 8
	multiplyAddsPerFuel = 64
	maxNetworksPerSeat  = 4

	// Networks are trained on inputs of about ±1. Far larger ones could overflow
	// into NaNs, whose bits differ between CPUs, and far smaller ones could become
	// denormals, which some CPUs multiply a hundred times more slowly.
	largestInput, smallestInput = 1e3, 1e-15
)

// inference lets a guest run networks on the host's weights and kernels.
type inference struct {
	attaching int    // the seat being attached, or −1
	weights   string // its option: the guest itself never names a file
	openErr   error  // of the last network that it asked for
	networks  [game.MaxCars][]brain.Network

	inputs, outputs      []float32
	entered              time.Time
	observing, inferring time.Duration
}

func addNetworks(runtime wazero.Runtime) error {
	_, err := runtime.NewHostModuleBuilder(networksModule).
		NewFunctionBuilder().WithGoModuleFunction(api.GoModuleFunc(openNetwork), i32s(4), i32s(1)).Export("network_open").
		NewFunctionBuilder().WithGoModuleFunction(api.GoModuleFunc(infer), i32s(5), i32s(1)).Export("network_infer").
		Instantiate(context.Background())
	return err
}

var errOutside = errors.New("a host call was given an address outside the guest's memory")

// view returns a part of the guest's memory, or ends its call.
func view(module api.Module, address, count, size uint64) []byte {
	length := uint64(uint32(count)) * size
	bytes, inside := module.Memory().Read(uint32(address), uint32(length))
	if !inside || length > math.MaxUint32 {
		panic(errOutside)
	}
	return bytes
}

// openNetwork is network_open(name, nameLength, reply, replyRoom) → handle, or −1.
func openNetwork(ctx context.Context, module api.Module, stack []uint64) {
	g := guestOf(ctx)
	g.burn(module, hostCallFuel)
	name, reply := view(module, stack[0], min(uint64(uint32(stack[1])), brain.MaxNameBytes), 1), view(module, stack[2], stack[3], 1)
	message, handle := []byte(nil), int32(-1)
	network, err := g.open(module, string(name))
	if err != nil {
		message = wire.AppendError(nil, err)
	} else {
		message, handle = wire.AppendNetworkInfo(nil, network.Info()), int32(len(g.networks[g.attaching])*game.MaxCars+g.attaching)
		g.networks[g.attaching] = append(g.networks[g.attaching], network)
	}
	copy(reply, append(message, 0))
	stack[0] = api.EncodeI32(handle)
}

func (g *guest) open(module api.Module, model string) (brain.Network, error) {
	if g.attaching < 0 {
		panic(errors.New("a network may be opened only while a brain is attached"))
	}
	g.burn(module, openFuel)
	if g.program.networks == nil {
		return nil, errors.New("this host runs no networks")
	}
	if len(g.networks[g.attaching]) >= maxNetworksPerSeat {
		return nil, errors.New("a brain may open at most four networks")
	}
	network, err := g.program.networks.Open(model, g.weights)
	g.openErr = err
	return network, err
}

// infer is network_infer(handle, input, inputs, output, outputs) → 0, or 1 if they do not fit the network.
func infer(ctx context.Context, module api.Module, stack []uint64) {
	g, began := guestOf(ctx), time.Now()
	g.burn(module, hostCallFuel)
	seat, index := uint32(stack[0])%game.MaxCars, uint32(stack[0])/game.MaxCars
	input, output := view(module, stack[1], stack[2], 4), view(module, stack[3], stack[4], 4)
	stack[0] = 1
	if index >= uint32(len(g.networks[seat])) {
		return
	}
	network := g.networks[seat][index]
	info := network.Info()
	if len(input) > 4*info.MaxInputs || len(output) != 4*info.Outputs {
		return
	}
	g.burn(module, int64(info.MultiplyAdds/multiplyAddsPerFuel))
	g.inputs, g.outputs = slices.Grow(g.inputs[:0], len(input)/4)[:len(input)/4], slices.Grow(g.outputs[:0], info.Outputs)[:info.Outputs]
	for i := range g.inputs {
		x := math.Float32frombits(binary.LittleEndian.Uint32(input[4*i:]))
		g.inputs[i] = 0
		if game.Abs(x) >= smallestInput {
			g.inputs[i] = game.Clamp(x, -largestInput, largestInput)
		}
	}
	if err := network.Infer(g.inputs, g.outputs); err != nil {
		return
	}
	for i, x := range g.outputs {
		binary.LittleEndian.PutUint32(output[4*i:], math.Float32bits(x))
	}
	stack[0] = 0
	g.observing = began.Sub(g.entered) - g.inferring
	g.inferring += time.Since(began)
}
