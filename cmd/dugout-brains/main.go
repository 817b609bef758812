// Command dugout-brains is every built-in brain as one plugin, for either loader:
//
//	go build ./cmd/dugout-brains
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o brains.wasm ./cmd/dugout-brains
package main

import (
	"github.com/dugout-bots/dugout/plugins/builtin"
	"github.com/dugout-bots/dugout/plugins/sdk"
)

func init() {
	for name, factory := range builtin.Brains() {
		sdk.Register(name, factory)
	}
}

func main() { sdk.Serve() }
