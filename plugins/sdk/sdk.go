// Package sdk turns a brain into a plugin. The same source builds both ways:
//
//	func init() { sdk.Register("mine", newBrain) }
//	func main() { sdk.Serve() }
//
//	go build -o mine .
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o mine.wasm .
package sdk

import (
	"strings"

	"github.com/dugout-bots/dugout/runtime/brain"
)

var registry = brain.Registry{}

// Register offers a brain under a name. Call it from init, because main never
// runs in a WebAssembly plugin. With several, a spec chooses one with :brain=NAME.
func Register(name string, factory brain.Factory) { registry[strings.ToLower(name)] = factory }

// Serve answers the host until it is done. Call it from main.
func Serve() { serve() }
