//go:build !unix

package wasm

import "context"

// withAllocator leaves guests' memory on Go's heap.
func withAllocator(ctx context.Context) context.Context { return ctx }
