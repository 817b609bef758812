package brain

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/dugout-bots/dugout/runtime/text"
)

// Options are the key=value parts of a spec. Keys are in lower case.
type Options map[string]string

// hostKeys are the options that the host or a loader acts on.
var hostKeys = []string{"brain", "delay", "clamp", "kickoff", "recovery", "smoothing", "roles", "triggers"}

// Allow returns an error for the first option that is neither one of the given
// keys nor one of the host's, so that a misspelt option is not ignored.
func (o Options) Allow(keys ...string) error {
	known := slices.Concat(keys, hostKeys)
	for _, key := range slices.Sorted(maps.Keys(o)) {
		if !slices.Contains(known, key) {
			return text.Unknown("option", key, known)
		}
	}
	return nil
}

// Number returns an option that must be from low to high, or absent if it is not set.
func (o Options) Number(key string, absent, low, high float32) (float32, error) {
	written, ok := o[key]
	if !ok {
		return absent, nil
	}
	value, err := strconv.ParseFloat(written, 32)
	if err != nil || !(float32(value) >= low && float32(value) <= high) {
		return 0, fmt.Errorf("%s=%s: expected a number from %g to %g", key, written, low, high)
	}
	return float32(value), nil
}
