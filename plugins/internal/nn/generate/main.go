// Command generate writes the AVX2 and AVX-512 kernels. It is a module of its
// own so that Dugout's users do not download avo.
//
// No kernel uses FMA, and each adds in the order of its twin in plain Go, so
// that all of them give the same bits.
package main

import asm "github.com/mmcloughlin/avo/build"

func main() {
	asm.ConstraintExpr("!purego")
	for _, set := range []instructionSet{avx2, avx512} {
		set.accumulate()
		set.multiply("multiply", 2)
		set.embed()
		set.fourDots()
		set.softmax()
		set.screen()
		set.tanh()
		set.rescale()
	}
	avx512.multiply("multiplyWide", 4)
	compactAVX2()
	compactAVX512()
	inverseDeviationsAVX2()
	quantiseAVX2()
	chosenUnitsAVX2()
	sumOfSquaresAVX2()
	asm.Generate()
}
