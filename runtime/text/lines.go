package text

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// EachLine calls visit with every line that is not blank, however it ends, and
// stops at the first error, which it returns with the line's number.
func EachLine(file io.Reader, maxLineBytes int, visit func(line []byte) error) error {
	scanner := bufio.NewScanner(file)
	scanner.Buffer(nil, maxLineBytes)
	scanner.Split(splitLines)
	number := 1
	for ; scanner.Scan(); number++ {
		if len(bytes.TrimSpace(scanner.Bytes())) == 0 {
			continue
		}
		if err := visit(scanner.Bytes()); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than the limit of %d bytes", number, maxLineBytes)
	} else if err != nil {
		return fmt.Errorf("line %d: %w", number, err)
	}
	return nil
}

// splitLines is bufio.ScanLines, but a lone CR also ends a line.
func splitLines(data []byte, atEOF bool) (advance int, token []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}
