package process

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/pluginlog"
)

// Output reaches the host through pipes, some time after it was printed. So only the plugin can say which
// decision a line belongs to. When the host sets stampsVariable, the plugin writes stampMark, the seat, a
// space, the tick and a newline before each decision, and stampMark and a newline after it.
const (
	stampsVariable = "DUGOUT_PLUGIN_STAMPS"
	stampMark      = "\x1e"
)

// stampWriter is the plugin's side. A nil one writes nothing.
type stampWriter struct {
	output   io.Writer
	mu       sync.Mutex
	deciding []*brain.Observation
}

func (w *stampWriter) begin(obs *brain.Observation) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.deciding = append(w.deciding, obs)
	w.write()
}

func (w *stampWriter) end(obs *brain.Observation) {
	if w == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.deciding = slices.DeleteFunc(w.deciding, func(other *brain.Observation) bool { return other == obs })
	w.write()
}

// write gives no stamp while decisions overlap, because a line could be from any of them.
func (w *stampWriter) write() {
	if len(w.deciding) == 1 {
		fmt.Fprintf(w.output, "%s%d %d\n", stampMark, w.deciding[0].Seat, w.deciding[0].State.Tick)
	} else {
		fmt.Fprintln(w.output, stampMark)
	}
}

// logLine is the host's side. It logs a line of output, and acts on the stamp that ends it, if there is one.
func logLine(log *pluginlog.Writer, line []byte) {
	text, stamp, stamped := bytes.Cut(line, []byte(stampMark))
	_, _ = log.Write(text)
	if !stamped {
		return
	}
	var seat int
	var tick int64
	_, err := fmt.Sscanf(string(stamp), "%d %d\n", &seat, &tick)
	if err == nil {
		log.BeginDecision(seat, tick)
		return
	}
	log.EndDecision()
	_, _ = log.Write(stamp) // it is only a newline, unless the plugin printed the mark by chance
}
