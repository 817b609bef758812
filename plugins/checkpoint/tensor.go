package checkpoint

import (
	"encoding/binary"
	"math"
	"strconv"
)

const (
	maxRank  = 8
	maxDepth = 64 // of modules within modules
)

// storage is the flat array of which tensors are views.
type storage struct {
	element elementType
	content []byte
}

type elementType struct {
	bytes  int
	decode func([]byte) float32 // nil for integers, which are never weights
}

var elementTypes = map[string]elementType{
	"torch\nFloatStorage":    {4, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }},
	"torch\nDoubleStorage":   {8, func(b []byte) float32 { return float32(math.Float64frombits(binary.LittleEndian.Uint64(b))) }},
	"torch\nBFloat16Storage": {2, func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) }},
	"torch\nHalfStorage":     {2, decodeHalf},
	"torch\nLongStorage":     {bytes: 8},
	"torch\nIntStorage":      {bytes: 4},
	"torch\nShortStorage":    {bytes: 2},
	"torch\nCharStorage":     {bytes: 1},
	"torch\nByteStorage":     {bytes: 1},
	"torch\nBoolStorage":     {bytes: 1},
}

func decodeHalf(b []byte) float32 {
	bits := uint32(binary.LittleEndian.Uint16(b))
	shifted := bits>>15<<31 | bits&0x7fff<<13
	if bits&0x7c00 == 0x7c00 { // infinite, or NaN
		return math.Float32frombits(shifted | 0x7f800000)
	}
	return float32(math.Float32frombits(shifted) * 0x1p112) // the exponents' biases differ by 112
}

// collector gathers the tensors in a tree of values.
type collector struct {
	tensors Tensors
	allowed *allowance
}

func (c *collector) walk(v *value, name string, depth int) error {
	if depth > maxDepth || len(name) > maxNameBytes {
		return damaged("its objects are nested without end")
	}
	if err := c.allowed.step(); err != nil {
		return err
	}
	switch v.kind {
	case kindTensor:
		return c.add(name, v.items)
	case kindDict, kindObject:
		for i := 0; i+1 < len(v.items); i += 2 {
			if err := c.walk(v.items[i+1], childName(name, v.items[i]), depth+1); err != nil {
				return err
			}
		}
		if v.state != nil {
			return c.walk(v.state, name, depth+1)
		}
	}
	return nil
}

// childName extends a dotted name as Module.state_dict would, so that a module
// saved whole has the names of its state dict.
func childName(parent string, key *value) string {
	child := string(clip(key.content))
	switch {
	case key.kind == kindInt:
		child = strconv.FormatInt(key.number, 10)
	case child == "_modules" || child == "_parameters" || child == "_buffers":
		return parent
	}
	if parent == "" {
		return child
	}
	return parent + "." + child
}

// add decodes the view that (storage, offset, shape, strides, …) describes.
func (c *collector) add(name string, args []*value) error {
	if len(args) < 4 || args[0].kind != kindStorage {
		return damaged("tensor %q has no storage", name)
	}
	stored := args[0].storage
	if stored.element.decode == nil {
		return nil
	}
	start, startOK := sizes(args[1:2])
	shape, shapeOK := sizes(args[2].items)
	strides, stridesOK := sizes(args[3].items)
	if !startOK || !shapeOK || !stridesOK || len(shape) != len(strides) {
		return damaged("tensor %q has no valid shape", name)
	}
	count, last := uint64(1), uint64(start[0])
	for axis, size := range shape {
		count = min(count*uint64(size), MaxBytes)
		last = min(last+uint64(max(size-1, 0))*uint64(strides[axis]), 2*MaxBytes)
	}
	if count > 0 && last >= uint64(len(stored.content)/stored.element.bytes) {
		return damaged("tensor %q of shape %v is larger than its data", name, shape)
	}
	if err := c.allowed.take(4 * count); err != nil {
		return err
	}
	data := make([]float32, count)
	if count > 0 {
		stored.gather(data, start[0], shape, strides)
	}
	c.tensors[name] = Tensor{Shape: shape, Data: data}
	return nil
}

func sizes(items []*value) ([]int, bool) {
	if len(items) > maxRank {
		return nil, false
	}
	numbers := make([]int, len(items))
	for i, item := range items {
		if item.kind != kindInt || item.number < 0 {
			return nil, false
		}
		numbers[i] = int(item.number)
	}
	return numbers, true
}

// gather fills data, in row-major order, from a view that starts at an element.
func (s *storage) gather(data []float32, start int, shape, strides []int) {
	if len(shape) > 1 {
		inner := len(data) / shape[0]
		for i := range shape[0] {
			s.gather(data[i*inner:(i+1)*inner], start+i*strides[0], shape[1:], strides[1:])
		}
		return
	}
	stride := 0
	if len(strides) == 1 {
		stride = strides[0]
	}
	for i := range data {
		data[i] = s.element.decode(s.content[(start+i*stride)*s.element.bytes:])
	}
}
