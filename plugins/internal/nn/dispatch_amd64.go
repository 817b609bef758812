//go:build !purego

package nn

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

const assemblyName = "avx2"

var hasAssembly = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

// packings lists, for each mask of eight lanes, the lanes that are set.
var packings = func() (all [256][lanes]uint8) {
	for mask := range all {
		order := all[mask][:0]
		for lane := range uint8(lanes) {
			if mask>>lane&1 != 0 {
				order = append(order, lane)
			}
		}
	}
	return all
}()

func compact(room terms, input []float32, stride int) int {
	if !useAssembly {
		return compactGo(room, input, stride)
	}
	_, _ = room.offsets[len(input)-1], room.values[len(input)-1]
	return compactAVX2(&room.offsets[0], &room.values[0], &input[0], len(input), stride, &packings)
}

func accumulate(out, start, weights []float32, t terms, activation Activation) {
	offsets, values := unsafe.SliceData(t.offsets), unsafe.SliceData(t.values)
	switch {
	case !useAssembly:
		accumulateGo(out, start, weights, t, activation)
	case len(out) == wideBlock:
		accumulate64AVX2(&out[0], &start[0], &weights[0], offsets, values, len(t.values), float32(activation))
	default:
		accumulate32AVX2(&out[0], &start[0], &weights[0], offsets, values, len(t.values), float32(activation))
	}
}

func fourDots(out [][Heads]float32, queries *[Heads]Row, rows []Row) {
	if !useAssembly {
		fourDotsGo(out, queries, rows)
		return
	}
	fourDotsAVX2(&out[:len(rows)][0], queries, &rows[0], len(rows))
}

func moments(row *Row) (sum, squares float32) {
	if !useAssembly {
		return momentsGo(row)
	}
	var both [2]float32
	momentsAVX2(&both, row)
	return both[0], both[1]
}

func exp(values []float32) {
	if !useAssembly {
		expGo(values)
		return
	}
	expAVX2(&values[0], len(values), &expConstants)
}
