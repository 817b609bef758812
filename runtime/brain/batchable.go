package brain

import "github.com/dugout-bots/dugout/runtime/game"

// Batchable is a Brain whose decision is one pass through a network. In place of
// Decide, a host may call Prepare, run the pass together with those of other
// seats, and call Conclude. The controls must be those that Decide would give.
//
// Both may run on a goroutine that lobbies share, so they must never block.
type Batchable interface {
	Brain
	// Batcher returns what runs its passes, or nil if the host must call Decide.
	// It is asked once. The host's networks have a method of the same name.
	Batcher() Batcher
	Prepare(*Observation) Pass
	Conclude(*Observation) game.Controls
}

// Pass is the arguments of one Network.Infer.
type Pass struct{ Input, Output []float32 }

// Batcher runs several passes on one set of weights, for less than they cost one
// by one. It is a pointer, and safe for concurrent use.
type Batcher interface {
	// InferBatch gives each pass the bits that Infer would, without allocating.
	// After an error no output counts.
	InferBatch(passes []Pass) error
}
