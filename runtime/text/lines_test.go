package text_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/dugout-bots/dugout/runtime/testdata/kit"
	"github.com/dugout-bots/dugout/runtime/text"
)

func TestEachLineComesAsSoonAsItEnds(t *testing.T) {
	source := strings.NewReader("a\r\nb\rc\n\r\n\nd")
	var seen []string
	err := text.EachLine(iotest.OneByteReader(source), 100, func(line []byte) error {
		seen = append(seen, fmt.Sprint(string(line), source.Len()))
		if string(line) == "d" {
			return io.ErrNoProgress
		}
		return nil
	})
	kit.Equal(t, "each line, and the bytes then unread", fmt.Sprint(seen), "[a9 b6 c4 d0]")
	kit.Refused(t, err, "line 6")
}

// Searching the line again after every read would take hours.
func TestALongLineIsSearchedOnce(t *testing.T) {
	const length = 2 << 20
	kit.OK(t, text.EachLine(iotest.OneByteReader(strings.NewReader(strings.Repeat("x", length))), 2*length, func(line []byte) error {
		kit.Equal(t, "the length", len(line), length)
		return nil
	}))
}
