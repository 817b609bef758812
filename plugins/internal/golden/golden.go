// Package golden reads golden lines: game states, one JSON object a line, with
// the logits and the action that a policy's original code gives for each.
package golden

import (
	"fmt"
	"io"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/text"
	"github.com/dugout-bots/dugout/runtime/text/statejson"
)

const maxLineBytes = 1 << 20

// Line is one decision.
type Line struct {
	Reset    bool // start with fresh memory; if false, this follows the line before
	State    game.State
	Car      int // the deciding car's index
	Previous game.Controls

	// What the original gave; both are optional.
	Logits []float32
	Action game.Controls
}

// Read calls visit with each line of a file, and stops at the first error.
func Read(file io.Reader, visit func(*Line) error) error {
	return text.EachLine(file, maxLineBytes, func(content []byte) error {
		var written struct {
			Reset    *bool              `json:"reset"`
			State    statejson.State    `json:"state"`
			Car      int                `json:"car"`
			Previous statejson.Controls `json:"previous"`
			Logits   []float32          `json:"logits"`
			Action   statejson.Controls `json:"action"`
		}
		if err := statejson.Decode(content, &written); err != nil {
			return err
		}
		state, err := written.State.Convert()
		if err != nil {
			return err
		}
		if written.Car < 0 || written.Car >= state.CarCount {
			return fmt.Errorf("car is %d, but state.cars has %d cars", written.Car, state.CarCount)
		}
		return visit(&Line{
			Reset: written.Reset == nil || *written.Reset, State: state, Car: written.Car,
			Previous: game.Controls(written.Previous), Logits: written.Logits, Action: game.Controls(written.Action),
		})
	})
}
