package cli

import (
	"context"
	"io"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/dugout-bots/dugout/runtime/logqueue"
)

// exitFlushTime is the longest that the program's end waits for the reader of standard error.
const exitFlushTime = 2 * time.Second

var (
	// stderr takes everything that goes to standard error, in order, and never waits for the reader.
	stderr = logqueue.New(standardError())
	// keepEveryLine is set once a log would rather wait for the reader than drop a line.
	keepEveryLine atomic.Bool
)

// newLog returns a log that never waits. -v lowers its level to debug.
func newLog(cmd *cobra.Command, level slog.Level) *slog.Logger { return logTo(stderr, cmd, level) }

// newHeadlessLog is newLog for work that has no clock to keep. With -v it waits for the reader, and so loses nothing.
func newHeadlessLog(cmd *cobra.Command, level slog.Level) *slog.Logger {
	if !isVerbose(cmd) {
		return newLog(cmd, level)
	}
	keepEveryLine.Store(true)
	return logTo(waitingWriter{cmd.Context()}, cmd, level)
}

func logTo(out io.Writer, cmd *cobra.Command, level slog.Level) *slog.Logger {
	if isVerbose(cmd) {
		level = slog.LevelDebug
	}
	return slog.New(slog.NewTextHandler(out, &slog.HandlerOptions{Level: level}))
}

func isVerbose(cmd *cobra.Command) bool {
	verbose, _ := cmd.Flags().GetBool("verbose")
	return verbose
}

type waitingWriter struct{ ctx context.Context }

func (w waitingWriter) Write(lines []byte) (int, error) { return stderr.WriteWaiting(w.ctx, lines) }

// flushStderr writes what is queued before the program ends. interrupted ends with a signal.
func flushStderr(interrupted context.Context) {
	if keepEveryLine.Load() {
		stderr.Flush(interrupted)
	}
	ctx, cancel := context.WithTimeout(context.Background(), exitFlushTime)
	defer cancel()
	stderr.Flush(ctx)
}
