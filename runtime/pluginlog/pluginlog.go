// Package pluginlog carries a plugin's output into the host's log, within bounds.
package pluginlog

import (
	"bytes"
	"log/slog"
	"strings"
	"sync"

	"golang.org/x/time/rate"

	"github.com/dugout-bots/dugout/runtime/brain/wire"
)

const (
	maxLineBytes   = 512
	linesPerSecond = 10
	burstLines     = 60 // enough for a stack trace
)

// Writer logs lines, and counts those over its rate. It is safe for concurrent use.
type Writer struct {
	log   *slog.Logger
	limit *rate.Limiter

	mu        sync.Mutex
	line      []byte
	dropped   int
	lastWords string
}

// New returns a writer for the plugin with the given file name and version. log may be nil.
func New(log *slog.Logger, name, version string) *Writer {
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	return &Writer{log: log.With("plugin", name, "version", version), limit: rate.NewLimiter(linesPerSecond, burstLines)}
}

func (w *Writer) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(p) > maxLineBytes*burstLines { // not worth splitting
		w.dropped += bytes.Count(p, []byte{'\n'})
		return len(p), nil
	}
	for piece := range bytes.Lines(p) {
		w.line = append(w.line, piece[:min(len(piece), maxLineBytes-len(w.line))]...)
		if piece[len(piece)-1] == '\n' {
			w.flush()
		}
	}
	return len(p), nil
}

func (w *Writer) flush() {
	line := bytes.TrimSpace(w.line)
	w.line = w.line[:0]
	if bytes.HasPrefix(line, []byte("panic: ")) || bytes.HasPrefix(line, []byte("fatal error: ")) {
		w.lastWords = wire.Printable(line)
	}
	switch {
	case len(line) == 0:
	case !w.limit.Allow():
		w.dropped++
	case w.dropped > 0:
		w.log.Info("plugin output", "text", wire.Printable(line), "lines_dropped", w.dropped)
		w.dropped = 0
	default:
		w.log.Info("plugin output", "text", wire.Printable(line))
	}
}

// LastWords returns, once, what a Go plugin said as it died, ready to follow an error's text.
func (w *Writer) LastWords() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	words := w.lastWords
	w.lastWords = ""
	return strings.TrimSuffix(" ("+words+")", " ()")
}
