//go:build !purego

package matrix

import "golang.org/x/sys/cpu"

// assembly returns the kernels that this CPU can run, fastest first.
func assembly() (sets []kernelSet) {
	gate := func(values, by []float32) { gateAVX2(&values[0], &by[0], len(values)) }
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		sets = append(sets, kernelSet{"avx512", 64, byTiles(tile6AVX512, tile2AVX512, tile1AVX512), gate})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, kernelSet{"avx2", 16, byTiles(tile6AVX2, tile2AVX2, tile1AVX2), gate})
	}
	return sets
}

type tileKernel func(c, a, b *float32, cRowBytes, aRowBytes, aColBytes, bRowBytes, depth int, add bool)

// byTiles goes down a strip with the tallest tile that still fits.
func byTiles(six, two, one tileKernel) func(strip) {
	return func(s strip) {
		for row := 0; row < s.rows; {
			kernel, height := one, 1
			if row+6 <= s.rows {
				kernel, height = six, 6
			} else if row+2 <= s.rows {
				kernel, height = two, 2
			}
			kernel(&s.c[row*s.cRow], &s.a[row*s.aRow], &s.b[0],
				s.cRow*floatBytes, s.aRow*floatBytes, s.aCol*floatBytes, s.bRow*floatBytes, s.depth, s.add)
			row += height
		}
	}
}
