//go:build unix

package wasm

import (
	"context"

	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/unix"
)

// withAllocator reserves each guest's whole memory outside Go's heap. Growing is
// then free, untouched pages cost nothing, and closing gives them back at once.
func withAllocator(ctx context.Context) context.Context {
	return experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(func(_, most uint64) experimental.LinearMemory {
		pages, err := unix.Mmap(-1, 0, int(most), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
		if err != nil {
			return &mapping{pages: make([]byte, most)}
		}
		return &mapping{pages, true}
	}))
}

type mapping struct {
	pages  []byte
	mapped bool
}

func (m *mapping) Reallocate(size uint64) []byte {
	if size > uint64(len(m.pages)) {
		return nil
	}
	return m.pages[:size]
}

func (m *mapping) Free() {
	if m.mapped {
		_ = unix.Munmap(m.pages)
	}
	*m = mapping{}
}
