package text

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Open returns a file's text as UTF-8 without a byte-order mark. The path "-"
// is standard input. Gzip and UTF-16 are recognised by content.
func Open(path string) (io.ReadCloser, error) {
	source, err := OpenBinary(path)
	if err != nil {
		return nil, err
	}
	content := bufio.NewReader(source)
	return readCloser{transform.NewReader(content, unicode.BOMOverride(unmarkedEncoding(content).NewDecoder())), source}, nil
}

type readCloser struct {
	io.Reader
	io.Closer
}

// OpenBinary is Open for a file that is not text: it only unpacks gzip.
func OpenBinary(path string) (io.ReadCloser, error) {
	source := io.NopCloser(os.Stdin)
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		source = file
	}
	content := bufio.NewReader(source)
	if head, _ := content.Peek(2); bytes.Equal(head, []byte{0x1f, 0x8b}) {
		unpacked, err := gzip.NewReader(content)
		if err != nil {
			_ = source.Close()
			return nil, fmt.Errorf("%s is a damaged gzip file: %w", path, err)
		}
		return readCloser{unpacked, source}, nil
	}
	return readCloser{content, source}, nil
}

// unmarkedEncoding guesses for a file with no byte-order mark. Our formats all
// start in ASCII, which UTF-16 pairs with a zero byte.
func unmarkedEncoding(content *bufio.Reader) encoding.Encoding {
	head, _ := content.Peek(2)
	switch {
	case len(head) == 2 && head[0] != 0 && head[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(head) == 2 && head[0] == 0 && head[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

// ReadFile returns all that Open gives, with every line ending in LF. It
// refuses a file of more than maxBytes.
func ReadFile(path string, maxBytes int) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, int64(maxBytes)+1))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	if len(content) > maxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d bytes: is it the right file?", path, maxBytes)
	}
	content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(content, []byte("\r"), []byte("\n")), nil
}
