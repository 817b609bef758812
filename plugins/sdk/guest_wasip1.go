package sdk

import (
	"bytes"
	"errors"
	"unsafe"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/brain/wire"
)

func serve() {}

var (
	buffer      [wire.MaxMessageBytes]byte
	instance, _ = registry.Module("", hostNetworks{}).Open()
	calls       = []*brain.Call{{}}
)

//go:wasmexport dugout_version
func version() int32 { return wire.Version }

//go:wasmexport dugout_buffer
func bufferAddress(int32) unsafe.Pointer { return unsafe.Pointer(&buffer) }

//go:wasmexport dugout_attach
func attach(length int32) int32 {
	seat, options, err := wire.ReadSetup(buffer[:length])
	if err != nil {
		return failure(err)
	}
	info, err := instance.Attach(seat, options)
	if err != nil {
		return failure(err)
	}
	return int32(len(wire.AppendHandshake(buffer[:0], info)))
}

//go:wasmexport dugout_decide
func decide(length int32) int32 {
	if err := wire.ReadObservation(buffer[:length], calls[0]); err != nil {
		return failure(err)
	}
	if err := instance.Decide(calls); err != nil {
		return failure(err)
	}
	return int32(len(wire.AppendAction(buffer[:0], calls[0])))
}

func failure(err error) int32 { return -int32(copy(buffer[:], err.Error())) }

//go:wasmimport dugout network_open
//go:noescape
func networkOpen(model string, reply *byte, room int32) int32

//go:wasmimport dugout network_infer
//go:noescape
func networkInfer(handle int32, input *float32, inputs int32, output *float32, outputs int32) int32

// hostNetworks runs networks in the host, which takes the weights from the seat's own option.
type hostNetworks struct{}

func (hostNetworks) Open(model, _ string) (brain.Network, error) {
	reply := make([]byte, 2048)
	handle := networkOpen(model, &reply[0], int32(len(reply)))
	if handle < 0 {
		reply = bytes.TrimRight(reply, "\x00")
	}
	info, err := wire.ReadNetworkInfo(reply)
	info.Settings = string(bytes.TrimRight([]byte(info.Settings), "\x00"))
	return hostNetwork{handle, info}, err
}

type hostNetwork struct {
	handle int32
	info   brain.NetworkInfo
}

func (n hostNetwork) Info() brain.NetworkInfo { return n.info }

func (n hostNetwork) Infer(input, output []float32) error {
	if networkInfer(n.handle, unsafe.SliceData(input), int32(len(input)), unsafe.SliceData(output), int32(len(output))) != 0 {
		return errors.New("the input or the output has a length that the network does not take")
	}
	return nil
}
