package kit

import (
	"encoding/binary"
	"slices"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/brain/wire"
)

// Guest is a tiny WebAssembly plugin, written byte by byte. It holds the throttle.
type Guest struct {
	Version     byte   // of the wire format
	ActionBytes byte   // 32 is right
	Without     string // an export to leave out
	Import      string // a function to ask "env" for
	CrashAfter  int    // unless 0, an instance traps once it has answered this many batches
}

// Bytes returns the module.
func (g Guest) Bytes() []byte {
	sized := func(content ...byte) []byte {
		return append(binary.AppendUvarint(nil, uint64(len(content))), content...)
	}
	section := func(id byte, items ...[]byte) []byte {
		return append([]byte{id}, sized(append([]byte{byte(len(items))}, slices.Concat(items...)...)...)...)
	}
	const i32, constant, end = 0x7f, 0x41, 0x0b
	// The buffer is at 1024. The handshake lies at 16 and the action at 256, ready to be copied there.
	handshake := wire.AppendHandshake(nil, brain.Info{Name: "tiny", EveryTicks: 4, DelayTicks: 2})
	data := append(append(handshake, make([]byte, 240-len(handshake))...), 0, 0, 0x80, 0x3f)
	buffer, handshakeBytes := []byte{constant, 0x80, 0x08}, []byte{constant, byte(len(handshake)) | 0x80, byte(len(handshake) >> 7)}
	copyMemory := []byte{0xfc, 0x0a, 0, 0}
	body := func(code ...[]byte) []byte {
		return sized(slices.Concat([]byte{0}, slices.Concat(code...), []byte{end})...)
	}

	var crash []byte
	if g.CrashAfter > 0 {
		// The count of batches lies at 512. The limit is written in four bytes, so that its sign stays clear.
		count, load, store := []byte{constant, 0x80, 0x04}, []byte{0x28, 2, 0}, []byte{0x36, 2, 0}
		limit := []byte{constant, byte(g.CrashAfter) | 0x80, byte(g.CrashAfter>>7) | 0x80, byte(g.CrashAfter>>14) | 0x80, byte(g.CrashAfter >> 21)}
		const add, above, ifTrue, noValue, trap = 0x6a, 0x4b, 0x04, 0x40, 0x00
		crash = slices.Concat(count, count, load, []byte{constant, 1, add}, store, count, load, limit, []byte{above, ifTrue, noValue, trap, end})
	}

	var imports [][]byte
	if g.Import != "" {
		imports = append(imports, slices.Concat(sized([]byte("env")...), sized([]byte(g.Import)...), []byte{0, 0}))
	}
	exports := [][]byte{append(sized([]byte("memory")...), 2, 0)}
	for i, name := range []string{"dugout_version", "dugout_buffer", "dugout_attach", "dugout_decide"} {
		if name != g.Without {
			exports = append(exports, append(sized([]byte(name)...), 0, byte(i+len(imports))))
		}
	}
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00"),
		section(1, []byte{0x60, 0, 1, i32}, []byte{0x60, 1, i32, 1, i32}), section(2, imports...),
		section(3, []byte{0}, []byte{1}, []byte{1}, []byte{1}), section(5, []byte{0, 2}), section(7, exports...),
		section(10, body([]byte{constant, g.Version}), body(buffer),
			body(buffer, []byte{constant, 16}, handshakeBytes, copyMemory, handshakeBytes),
			body(crash, buffer, []byte{constant, 0x80, 0x02, constant, 32}, copyMemory, []byte{constant, g.ActionBytes})),
		section(11, append([]byte{0, constant, 16, end}, sized(data...)...)))
}
