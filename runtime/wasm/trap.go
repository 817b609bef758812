package wasm

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dugout-bots/dugout/runtime/brain/wire"
)

const maxTrapFrames = 12

// firstLine returns the cause in one of wazero's errors.
func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return strings.TrimSuffix(line, " (recovered by wazero)")
}

// guestFrame matches a named function of the guest in wazero's stack trace, such as "\t.steer(i32) f32".
var guestFrame = regexp.MustCompile(`(?m)^\t\.([^$\n].*?)\([a-z0-9,]*\)`)

// stackOf returns the functions in which a call trapped, innermost first and ready to
// follow an error's text. It is "" for a module that was built without names.
func stackOf(trap error) string {
	var functions []string
	for _, frame := range guestFrame.FindAllStringSubmatch(trap.Error(), maxTrapFrames) {
		functions = append(functions, fmt.Sprintf("%.100s", wire.Printable([]byte(frame[1]))))
	}
	if len(functions) == 0 {
		return ""
	}
	return ", in " + strings.Join(slices.Compact(functions), ", from ")
}
