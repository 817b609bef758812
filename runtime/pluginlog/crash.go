package pluginlog

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/dugout-bots/dugout/runtime/brain/wire"
)

const maxCrashFrames = 12

// crashReport picks the cause and the stack out of what Go's runtime prints as a program dies.
// It sees the lines that the rate drops too.
type crashReport struct {
	cause    string
	frames   []string
	function string // the line before a frame's file names it
	stacks   int    // how many goroutines' stacks have begun
}

var frameLocation = regexp.MustCompile(`^(?:.*/)?([^/]+\.go:\d+)(?: |$)`)

func (r *crashReport) read(line []byte) {
	switch {
	case bytes.HasPrefix(line, []byte("panic: ")), bytes.HasPrefix(line, []byte("fatal error: ")):
		*r = crashReport{cause: wire.Printable(line)}
	case r.cause == "" || r.stacks > 1 || len(r.frames) == maxCrashFrames:
	case bytes.HasPrefix(line, []byte("goroutine ")):
		r.stacks++
	default:
		r.readFrame(wire.Printable(line))
	}
}

func (r *crashReport) readFrame(line string) {
	location := frameLocation.FindStringSubmatch(line)
	if location == nil {
		if arguments := strings.LastIndexByte(line, '('); arguments > 0 && strings.HasSuffix(line, ")") {
			line = line[:arguments]
		}
		r.function = line[strings.LastIndexByte(line, '/')+1:]
		return
	}
	if !strings.HasPrefix(r.function, "runtime.") && r.function != "panic" {
		r.frames = append(r.frames, r.function+" "+location[1])
	}
}

func (r *crashReport) String() string {
	if len(r.frames) == 0 {
		return r.cause
	}
	return r.cause + ", at " + strings.Join(r.frames, ", from ")
}
