package telemetry

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"
)

const (
	// maxTraceBytes is about the most that Perfetto opens in a browser.
	maxTraceBytes   = 512 << 20
	maxPendingBytes = 1 << 20
	traceStart      = `{"traceEvents":[`
	traceEnd        = "\n]}\n"
)

// fileSink writes Chrome's trace-event JSON: a process for each lobby, and a thread for its frames and for each seat.
// Each write ends the JSON, and the next goes over that ending, so the file is whole while the program runs and after it is killed.
type fileSink struct {
	file     *os.File
	seekable bool // a pipe is not, and gets the ending last
	log      *slog.Logger
	pending  bytes.Buffer
	written  int64 // without the ending
	events   int
	stopped  error // why it takes no more frames
	origin   time.Time
	pids     map[string]int
	named    map[[2]int]bool
}

type traceEvent struct {
	Name     string            `json:"name"`
	Phase    string            `json:"ph"`
	Start    float64           `json:"ts"` // µs
	Duration float64           `json:"dur"`
	Process  int               `json:"pid"`
	Thread   int               `json:"tid"`
	Args     map[string]string `json:"args,omitempty"`
}

func newFileSink(path string, log *slog.Logger) (*fileSink, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	s := &fileSink{file: file, seekable: err == nil && info.Mode().IsRegular(), log: log, origin: time.Now(), pids: map[string]int{}, named: map[[2]int]bool{}}
	fmt.Fprint(&s.pending, traceStart)
	s.flush()
	return s, nil
}

func (s *fileSink) write(f *frame) {
	if s.stopped != nil {
		return
	}
	if s.pids[f.lobby] == 0 {
		s.pids[f.lobby] = len(s.pids) + 1
		s.event(traceEvent{Name: "process_name", Phase: "M", Process: s.pids[f.lobby], Args: map[string]string{"name": "lobby " + f.lobby}})
	}
	s.span(s.pids[f.lobby], f.tree(), true)
	if s.pending.Len() > maxPendingBytes {
		s.flush()
	}
}

func (s *fileSink) span(pid int, node span, withArgs bool) {
	thread := node.seat + 2
	if key := [2]int{pid, thread}; !s.named[key] {
		name := "frames"
		s.named[key] = true
		if node.seat >= 0 {
			name = fmt.Sprint("seat ", node.seat)
		}
		s.event(traceEvent{Name: "thread_name", Phase: "M", Process: pid, Thread: thread, Args: map[string]string{"name": name}})
	}
	event := traceEvent{
		Name: node.name, Phase: "X", Process: pid, Thread: thread, Args: map[string]string{},
		Start: float64(node.start.Sub(s.origin)) / 1e3, Duration: float64(node.took) / 1e3,
	}
	if withArgs {
		for _, a := range node.attributes {
			event.Args[string(a.Key)] = a.Value.String()
		}
	}
	if node.err != nil {
		event.Args["cause"] = node.err.Error()
	}
	s.event(event)
	for _, child := range node.children {
		s.span(pid, child, child.seat != node.seat) // on the same track, the parent says it all
	}
}

func (s *fileSink) event(e traceEvent) {
	line, _ := json.Marshal(e) // it holds only strings and finite numbers
	if s.events > 0 {
		fmt.Fprint(&s.pending, ",")
	}
	fmt.Fprintf(&s.pending, "\n%s", line)
	s.events++
}

func (s *fileSink) flush() {
	if s.stopped != nil || s.pending.Len() == 0 {
		return
	}
	defer s.pending.Reset()
	s.stopped = s.writePending()
	if s.stopped == nil && s.written > maxTraceBytes {
		s.stopped = fmt.Errorf("%s stops at its limit of %d MiB: keep fewer frames", s.file.Name(), maxTraceBytes>>20)
	}
	if s.stopped != nil {
		s.log.Warn("the trace file takes no more frames", "cause", s.stopped)
	}
}

func (s *fileSink) writePending() (err error) {
	size := int64(s.pending.Len())
	if s.seekable {
		_, err = s.file.WriteAt(append(s.pending.Bytes(), traceEnd...), s.written)
	} else {
		_, err = s.file.Write(s.pending.Bytes())
	}
	if err == nil {
		s.written += size
	} else if s.seekable { // as on a full disk: keep what was whole
		_, _ = s.file.WriteAt([]byte(traceEnd), s.written)
		_ = s.file.Truncate(s.written + int64(len(traceEnd)))
	}
	return err
}

func (s *fileSink) close() (err error) {
	s.flush()
	if !s.seekable {
		_, err = s.file.WriteString(traceEnd)
	}
	return errors.Join(cmp.Or(s.stopped, err), s.file.Close())
}
