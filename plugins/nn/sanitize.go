package nn

import "github.com/dugout-bots/dugout/runtime/game"

// Networks are trained on inputs of about ±1. Far larger ones could overflow
// into NaNs, whose bits differ between CPUs, and far smaller ones could become
// denormals, which some CPUs multiply a hundred times more slowly.
const (
	largestInput  = 1e3
	smallestInput = 1e-15
)

// Sanitize copies untrusted input into clean, which must be at least as long.
// NaNs and numbers nearer to zero than 10⁻¹⁵ become 0; the rest stay within ±1000.
func Sanitize(clean, input []float32) {
	clean = clean[:len(input)]
	for i, x := range input {
		if game.Abs(x) >= smallestInput {
			clean[i] = game.Clamp(x, -largestInput, largestInput)
		} else {
			clean[i] = 0
		}
	}
}
