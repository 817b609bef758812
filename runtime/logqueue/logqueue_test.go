package logqueue_test

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/dugout-bots/dugout/runtime/logqueue"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

const lines = 30_000 // of 100 bytes, which is more than the queue holds

func line(n int) []byte { return fmt.Appendf(nil, "%099d\n", n) }

func readAll(t *testing.T, reader io.Reader, writer io.Closer, queue *logqueue.Writer, write func()) string {
	go func() {
		write()
		queue.Flush(t.Context())
		_ = writer.Close()
	}()
	return string(kit.Must(io.ReadAll(reader))(t))
}

func TestAnUnreadLogDropsLinesAndCountsThem(t *testing.T) {
	reader, writer := io.Pipe()
	queue := logqueue.New(writer)
	for n := range lines {
		kit.Must(queue.Write(line(n)))(t)
	}
	dropped := int(queue.Dropped())
	kit.Within(t, "lines dropped", dropped, 1, lines-10_000)

	read := readAll(t, reader, writer, queue, func() {})
	reported, notices := 0, regexp.MustCompile(`lines_dropped=(\d+)\n`).FindAllStringSubmatch(read, -1)
	for _, notice := range notices {
		reported += kit.Must(strconv.Atoi(notice[1]))(t)
	}
	kit.Equal(t, "lines reported as dropped", reported, dropped)
	kit.Equal(t, "lines kept", strings.Count(read, "\n")-len(notices), lines-dropped)
}

func TestAWaitingWriterLosesNothing(t *testing.T) {
	reader, writer := io.Pipe()
	queue := logqueue.New(writer)
	var written strings.Builder
	read := readAll(t, reader, writer, queue, func() {
		for n := range lines {
			written.Write(line(n))
			_, _ = queue.WriteWaiting(t.Context(), line(n))
		}
	})
	kit.Equal(t, "all came, in order", read == written.String(), true)
}
