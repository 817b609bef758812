package models

import (
	"bytes"
	"embed"
	"fmt"
	"io"
	"strings"

	"github.com/dugout-bots/dugout/plugins/builtin"
	"github.com/dugout-bots/dugout/plugins/homegrown"
	"github.com/dugout-bots/dugout/plugins/internal/golden"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// selfTests holds a few states for each model, with what its authors' own bot gives for them.
//
//go:embed selftest/*.jsonl
var selfTests embed.FS

// singleNetwork offers one network, whichever is asked for.
type singleNetwork struct{ brain.Network }

func (s singleNetwork) Open(string, string) (brain.Network, error) { return s.Network, nil }

// isPublished reports whether a version of a model is the one that its self-test was recorded from.
func isPublished(m Model, version string) bool {
	if m == builtIn {
		return version == brain.ContentHash(homegrown.Shipped())
	}
	return strings.HasPrefix(m.SHA256, version)
}

// selfTest compares a network with the published weights. Other files of
// homegrown are the trainer's, and are not expected to match.
func selfTest(m Model, network brain.Network) error {
	if m.SHA256 == "" && (m != builtIn || !isPublished(m, network.Info().Hash)) {
		return nil
	}
	return playSelfTest(m.Name, m.Name, network, func(line *golden.Line, call *brain.Call) error {
		if err := compareDecision(line, call, m.tolerance); err != nil {
			return fmt.Errorf("the self-test failed: %w", err)
		}
		return nil
	})
}

func playSelfTest(cases, model string, network brain.Network, check func(*golden.Line, *brain.Call) error) error {
	lines, err := selfTests.ReadFile("selftest/" + cases + ".jsonl")
	if err != nil {
		return err
	}
	instance, err := builtin.Brains().Module("", singleNetwork{network}).Open()
	if err != nil {
		return err
	}
	return playLines(instance, brain.Options{"brain": model}, false, bytes.NewReader(lines), check)
}

func compareDecision(line *golden.Line, call *brain.Call, tolerance float32) error {
	err := compareLogits(call.Logits, line.Logits, tolerance)
	if err == nil && call.Controls != line.Action {
		err = fmt.Errorf("the action is %v; expected %v", call.Controls.Array(), line.Action.Array())
	}
	return err
}

func compareLogits(got, want []float32, tolerance float32) error {
	if len(got) != len(want) {
		return fmt.Errorf("there are %d logits; expected %d", len(got), len(want))
	}
	for i := range want {
		if difference := game.Abs(got[i] - want[i]); !(difference <= tolerance) {
			return fmt.Errorf("logit %d is %g, not %g: a difference of %.3g, where %g is allowed", i, got[i], want[i], difference, tolerance)
		}
	}
	return nil
}

// Decide plays a file of golden lines on a brain, and calls answer with each
// decision. clamp says whether states go through brain.ClampState first.
func Decide(instance brain.Instance, options brain.Options, clamp bool, lines io.Reader, answer func(*brain.Call) error) error {
	return playLines(instance, options, clamp, lines, func(_ *golden.Line, call *brain.Call) error { return answer(call) })
}

func playLines(instance brain.Instance, options brain.Options, clamp bool, lines io.Reader, answer func(*golden.Line, *brain.Call) error) error {
	seat, rand := -1, game.Rand(0)
	var info brain.Info
	return golden.Read(lines, func(line *golden.Line) (err error) {
		if line.Reset || line.Car != seat {
			seat = line.Car
			info, err = instance.Attach(seat, options)
			if err != nil {
				return err
			}
		}
		call := &brain.Call{WantLogits: true, Observation: brain.Observation{
			State: line.State, Seat: seat, Previous: line.Previous, Rand: game.Rand(rand.Uint64()), BudgetTicks: info.DelayTicks,
		}}
		if clamp {
			brain.ClampState(&call.Observation.State)
		}
		if err := instance.Decide([]*brain.Call{call}); err != nil {
			return err
		}
		return answer(line, call)
	})
}
