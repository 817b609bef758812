package nn

import "os"

//go:generate go run -C generate . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg nn

// kernelSet is one version of the arithmetic.
type kernelSet uint8

const (
	plainGo kernelSet = iota
	neon
	avx2
	avx512
)

func (k kernelSet) String() string { return [...]string{"go", "neon", "avx2", "avx512"}[k] }

// active is a variable so that tests can compare the sets.
var active = chooseKernels(runnable(), os.Getenv)

// chooseKernels returns the last of the sets that the environment allows.
func chooseKernels(sets []kernelSet, getenv func(string) string) kernelSet {
	best := sets[len(sets)-1]
	switch {
	case getenv("DUGOUT_NO_ASM") != "":
		return plainGo
	case getenv("DUGOUT_NO_AVX512") != "" && best == avx512:
		return avx2
	}
	return best
}

// Kernels names the code that does the arithmetic: "avx512", "avx2", "neon" or "go".
func Kernels() string { return active.String() }

// blockWidths lists how many sums each set's accumulate can keep in registers, widest first.
var blockWidths = [...][]int{plainGo: {64, 32}, neon: {64, 32}, avx2: {96, 64, 32}, avx512: {256, 128, 96, 64, 32}}
