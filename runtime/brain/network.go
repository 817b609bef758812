package brain

// Networks runs neural networks for brains, on weights that are loaded once and
// shared. A sandboxed guest gets the host's through it, at native speed.
type Networks interface {
	// Open returns the network of the named model, such as "nexto". weights is
	// the spec's weights option, or "" for the installed file.
	Open(model, weights string) (Network, error)
}

// Network is one seat's handle on shared weights. Calls must not overlap.
type Network interface {
	Info() NetworkInfo
	// Infer fills output, which has Info().Outputs numbers, without allocating.
	// It returns an error if input has a length that the network does not take.
	Infer(input, output []float32) error
}

// NetworkInfo describes a Network.
type NetworkInfo struct {
	Hash         string // the content hash of its weights
	MaxInputs    int
	Outputs      int
	MultiplyAdds int    // the most that one Infer does; sandboxes charge fuel by it
	Settings     string // what the brain must know to play it, in a form that the model defines
}
