package brain

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
)

// ErrHost is in the error of a loader that failed through no fault of the plugin, as on a full disk. A later try may succeed.
var ErrHost = errors.New("the host cannot load a plugin now")

const maxPanicFrames = 12

// catchPanic turns a panic into an error. The stack goes on the same line, so that it reaches the log through any loader.
func catchPanic(err *error) {
	cause := recover()
	if cause != nil {
		*err = fmt.Errorf("the brain panicked: %.1000s, at %s", fmt.Sprint(cause), strings.Join(brainFrames(), ", from "))
	}
}

// brainFrames returns the calls from the panic up to this package's call of the brain, innermost first.
func brainFrames() (described []string) {
	const ownFrames = 3 // runtime.Callers, this function and catchPanic
	var counters [4 * maxPanicFrames]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(ownFrames, counters[:])])
	for more := true; more && len(described) < maxPanicFrames; {
		var frame runtime.Frame
		frame, more = frames.Next()
		function := path.Base(frame.Function)
		if len(described) > 0 && (strings.HasPrefix(function, "brain.(*localInstance)") || strings.HasPrefix(function, "brain.(*Batch)")) {
			break
		}
		if !strings.HasPrefix(function, "runtime.") {
			described = append(described, fmt.Sprintf("%s %s:%d", function, path.Base(frame.File), frame.Line))
		}
	}
	return described
}
