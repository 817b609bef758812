package fuel

import (
	"errors"
	"fmt"
)

var errTruncated = errors.New("the module is truncated or damaged: build it again")

// reader keeps its first error, and from then on is empty and gives zeros.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.rest = nil
}

func (r *reader) refuse(format string, args ...any) { r.fail(fmt.Errorf(format, args...)) }

func (r *reader) take(n uint32) []byte {
	if uint64(n) > uint64(len(r.rest)) {
		r.fail(errTruncated)
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte {
	taken := r.take(1)
	if taken != nil {
		return taken[0]
	}
	return 0
}

// leb reads a LEB128 number of up to maxBytes, and returns its low 32 bits.
func (r *reader) leb(maxBytes int) (value uint32) {
	for i := range maxBytes {
		b := r.byte()
		value |= uint32(uint64(b&0x7f) << (7 * i))
		if b < 0x80 {
			return value
		}
	}
	r.fail(errTruncated)
	return 0
}

func (r *reader) u32() uint32 { return r.leb(5) }

func (r *reader) bytes() []byte { return r.take(r.u32()) }

// each reads a vector. No element is empty, so a count beyond the bytes left is
// false: it is refused here, before wazero would allocate for it.
func (r *reader) each(element func()) (count uint32) {
	count = r.u32()
	if uint64(count) > uint64(len(r.rest)) {
		r.fail(errTruncated)
	}
	for i := uint32(0); i < count && r.err == nil; i++ {
		element()
	}
	return count
}

func appendSigned(out []byte, value int64) []byte {
	for ; value < -64 || value > 63; value >>= 7 {
		out = append(out, byte(value)|0x80)
	}
	return append(out, byte(value)&0x7f)
}
