// Package reel is the layout of a replay's file, and its recorder, for Dugout's arena and for any other
// game. docs/play.md gives the format. It is not part of the API.
package reel

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// Magic starts every file.
const Magic = "DUGOUTRP"

// The versions. The second adds physics to the setup, and a game's own matches.
// Any other match is written as the first, which older releases read.
const (
	StandardVersion uint16 = 1
	LatestVersion   uint16 = 2
)

// The kinds of block.
const (
	HeaderBlock  = 'H'
	SegmentBlock = 'S'
	EndBlock     = 'E'
)

const (
	// SegmentTicks is the length of a segment, and so the most that a crash loses.
	SegmentTicks = 2 * game.TickHz
	// PictureTicks is the time between two stored pictures.
	PictureTicks = 6
	// MaxFileBytes is the size of the largest replay.
	MaxFileBytes = 256 << 20

	maxBlockBytes  = 1 << 20
	blockHeadBytes = 9
)

// Driver is who had a seat from a tick on.
type Driver struct {
	Tick    int64  `json:"tick"`
	Seat    int    `json:"seat"`
	Brain   string `json:"brain"`
	Version string `json:"version"`
	Loader  string `json:"loader"`
	Owner   string `json:"owner"`
	// Role is as in a result. A replay that lacks it is read with the Owner in its place.
	Role seats.Role `json:"role,omitempty"`
}

// Notes is the rare part of a segment, kept as JSON.
type Notes struct {
	Drivers  []Driver `json:"drivers,omitempty"`
	Changes  []Change `json:"changes,omitempty"`
	Sketches []Sketch `json:"sketches,omitempty"`
}

// Change is the part of a match.Input that is not controls.
type Change struct {
	At      int          `json:"at"` // ticks into the segment
	Changed game.SeatSet `json:"changed,omitempty"`
	Ball    bool         `json:"ball,omitempty"`
	Cars    game.SeatSet `json:"cars,omitempty"`
	State   []byte       `json:"state,omitempty"` // in version 1 of the plugin wire format
	// Parts is match.Edit's. Where it is absent, each of Cars was replaced whole.
	Parts [game.MaxCars]uint8 `json:"parts,omitzero"`
}

// The codecs are shared, since one for each lobby would take more memory than the lobby.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true),
			zstd.WithWindowSize(1<<16), zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxBlockBytes))
		return d
	})
)

func appendBlock(out []byte, kind byte, payload []byte) []byte {
	packed := encoder().EncodeAll(payload, nil)
	out = binary.LittleEndian.AppendUint32(append(out, kind), uint32(len(packed)))
	return append(binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(packed)), packed...)
}

var (
	// ErrCut is the cause when a file ends early, as after a crash.
	ErrCut      = errors.New("the file is cut off")
	errChecksum = errors.New("a checksum is wrong")
)

// ReadBlock returns the next block, both as it is stored and unpacked.
func ReadBlock(in *bufio.Reader) (kind byte, packed, payload []byte, err error) {
	var head [blockHeadBytes]byte
	if _, err := io.ReadFull(in, head[:]); err != nil || head == [blockHeadBytes]byte{} {
		return 0, nil, nil, ErrCut
	}
	size := binary.LittleEndian.Uint32(head[1:])
	if size > maxBlockBytes {
		return 0, nil, nil, errors.New("a block has an impossible length")
	}
	packed = make([]byte, size)
	if _, err := io.ReadFull(in, packed); err != nil {
		return 0, nil, nil, ErrCut
	}
	intact := crc32.ChecksumIEEE(packed) == binary.LittleEndian.Uint32(head[5:])
	// After a power cut, some file systems leave zeros where the last writes should be. They may begin anywhere in a
	// block.
	endsInZeros := size == 0 && head[0] != EndBlock || !intact && bytes.HasSuffix(packed, []byte{0})
	if endsInZeros {
		return 0, nil, nil, cutOrDamaged(in)
	}
	if !intact {
		return 0, nil, nil, errChecksum
	}
	payload, err = decoder().DecodeAll(packed, nil)
	return head[0], packed, payload, err
}

// cutOrDamaged returns the error for a bad block that ends in zeros: it is the cut if only zeros follow.
func cutOrDamaged(in *bufio.Reader) error {
	for {
		next, err := in.ReadByte()
		if err != nil {
			return ErrCut
		}
		if next != 0 {
			return errChecksum
		}
	}
}

// Unpack returns the payload of a block that ReadBlock has checked.
func Unpack(packed []byte) []byte {
	payload, _ := decoder().DecodeAll(packed, nil)
	return payload
}
