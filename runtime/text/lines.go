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
	scanner.Split(new(lineSplitter).split)
	number := 1
	for ; scanner.Scan(); number++ {
		if len(bytes.TrimSpace(scanner.Bytes())) == 0 {
			continue
		}
		if err := visit(scanner.Bytes()); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	err := scanner.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than the limit of %d bytes", number, maxLineBytes)
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", number, err)
	}
	return nil
}

// lineSplitter ends a line at LF, CR or both, without waiting for what follows a CR.
// It searches each byte once, however many reads a line takes.
type lineSplitter struct {
	searched int  // how much of the unfinished line is known to hold no ending
	afterCR  bool // the last line ended in CR, so an LF now is the rest of that ending
}

func (s *lineSplitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	start := 0
	if s.afterCR && bytes.HasPrefix(data, []byte{'\n'}) {
		start = 1
	}
	from := max(start, s.searched)
	if found := bytes.IndexAny(data[from:], "\r\n"); found >= 0 {
		end := from + found
		s.searched, s.afterCR = 0, data[end] == '\r'
		return end + 1, data[start:end], nil
	}
	if atEOF && len(data) > start {
		*s = lineSplitter{}
		return len(data), data[start:], nil
	}
	s.searched = len(data)
	return 0, nil, nil
}
