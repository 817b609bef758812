package telemetry

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"
)

// maxTraceBytes is about the most that Perfetto opens in a browser.
const maxTraceBytes = 512 << 20

// fileSink writes Chrome's trace-event JSON: a process for each lobby, and a thread for its frames and for each seat.
type fileSink struct {
	file    *os.File
	out     *bufio.Writer
	written int
	origin  time.Time
	pids    map[string]int
	named   map[[2]int]bool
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

func newFileSink(path string) (*fileSink, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	s := &fileSink{file: file, out: bufio.NewWriter(file), origin: time.Now(), pids: map[string]int{}, named: map[[2]int]bool{}}
	fmt.Fprint(s.out, `{"traceEvents":[`)
	return s, nil
}

func (s *fileSink) write(f *frame) {
	if s.written > maxTraceBytes {
		return
	}
	if s.pids[f.lobby] == 0 {
		s.pids[f.lobby] = len(s.pids) + 1
		s.event(traceEvent{Name: "process_name", Phase: "M", Process: s.pids[f.lobby], Args: map[string]string{"name": "lobby " + f.lobby}})
	}
	s.span(s.pids[f.lobby], f.tree(), true)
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
	if s.written > 0 {
		fmt.Fprint(s.out, ",")
	}
	fmt.Fprintf(s.out, "\n%s", line)
	s.written += len(line)
}

func (s *fileSink) close(context.Context) error {
	fmt.Fprint(s.out, "\n]}\n")
	err := errors.Join(s.out.Flush(), s.file.Close())
	if err == nil && s.written > maxTraceBytes {
		err = fmt.Errorf("%s stops at its limit of %d MiB: keep fewer frames", s.file.Name(), maxTraceBytes>>20)
	}
	return err
}
