// Package golden reads golden lines: game states, one JSON object a line, with
// the logits and the action that a policy's original code gives for each.
package golden

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/dugout-bots/dugout/runtime/game"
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

// Read yields each line of a file, and stops after the first error, which gives
// the line's number. Blank lines are skipped.
func Read(file io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		scanner := bufio.NewScanner(file)
		scanner.Buffer(nil, maxLineBytes)
		scanner.Split(splitLines)
		number := 1
		for ; scanner.Scan(); number++ {
			if len(bytes.TrimSpace(scanner.Bytes())) == 0 {
				continue
			}
			line, err := parse(scanner.Bytes())
			if err != nil {
				yield(Line{}, fmt.Errorf("line %d: %w", number, err))
				return
			}
			if !yield(line, nil) {
				return
			}
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Line{}, fmt.Errorf("line %d is longer than %d bytes: expected one JSON object a line", number, maxLineBytes))
		} else if err != nil {
			yield(Line{}, fmt.Errorf("line %d: %w", number, err))
		}
	}
}

// splitLines is bufio.ScanLines, but a lone CR also ends a line.
func splitLines(data []byte, atEOF bool) (advance int, token []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

type writtenLine struct {
	Reset *bool `json:"reset"`
	State struct {
		Ball writtenBody  `json:"ball"`
		Cars []writtenCar `json:"cars"`
		Pads []float32    `json:"pads"`
	} `json:"state"`
	Car      int       `json:"car"`
	Previous []float32 `json:"previous"`
	Logits   []float32 `json:"logits"`
	Action   []float32 `json:"action"`
}

type writtenBody struct {
	Pos    vector `json:"pos"`
	Vel    vector `json:"vel"`
	AngVel vector `json:"ang_vel"`
}

type writtenCar struct {
	writtenBody
	Team             uint8   `json:"team"`
	Forward          vector  `json:"forward"`
	Up               vector  `json:"up"`
	Boost            float32 `json:"boost"`
	OnGround         bool    `json:"on_ground"`
	HasJumped        bool    `json:"has_jumped"`
	HasFlipped       bool    `json:"has_flipped"`
	HasDoubleJumped  bool    `json:"has_double_jumped"`
	AirTimeSinceJump float32 `json:"air_time_since_jump"`
	Demolished       bool    `json:"demolished"`
}

type vector game.Vec3

func (v *vector) UnmarshalJSON(written []byte) error {
	var numbers []float32
	if err := json.Unmarshal(written, &numbers); err != nil || len(numbers) != 3 {
		return fmt.Errorf("expected a vector of three numbers, not %.40s", written)
	}
	*v = vector{numbers[0], numbers[1], numbers[2]}
	return nil
}

func parse(content []byte) (Line, error) {
	var written writtenLine
	if err := json.Unmarshal(content, &written); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return Line{}, fmt.Errorf("%s cannot be the %s", wrong.Field, wrong.Value)
		}
		return Line{}, fmt.Errorf("expected a JSON object with a state: %w", err)
	}
	if err := written.check(); err != nil {
		return Line{}, err
	}
	line := Line{
		Reset: written.Reset == nil || *written.Reset, Car: written.Car,
		Previous: controls(written.Previous), Logits: written.Logits, Action: controls(written.Action),
	}
	ball := written.State.Ball
	line.State.Ball = game.Ball{Pos: game.Vec3(ball.Pos), Vel: game.Vec3(ball.Vel), AngVel: game.Vec3(ball.AngVel)}
	line.State.CarCount = len(written.State.Cars)
	for i, car := range written.State.Cars {
		line.State.Cars[i] = car.convert()
	}
	copy(line.State.Pads[:], written.State.Pads)
	return line, nil
}

func (w *writtenLine) check() error {
	cars, pads := len(w.State.Cars), len(w.State.Pads)
	switch {
	case cars < 1 || cars > game.MaxCars:
		return fmt.Errorf("state.cars has %d cars; expected 1 to %d", cars, game.MaxCars)
	case w.Car < 0 || w.Car >= cars:
		return fmt.Errorf("car is %d; expected 0 to %d", w.Car, cars-1)
	case pads != 0 && pads != game.PadCount:
		return fmt.Errorf("state.pads has %d numbers; expected %d", pads, game.PadCount)
	case len(w.Previous) != 0 && len(w.Previous) != 8:
		return fmt.Errorf("previous has %d numbers; expected 8", len(w.Previous))
	}
	for i, car := range w.State.Cars {
		if game.Team(car.Team) > game.Orange {
			return fmt.Errorf("car %d has team %d; expected 0 or 1", i, car.Team)
		}
	}
	return nil
}

func (w writtenCar) convert() game.Car {
	forward, up := game.Vec3(w.Forward), game.Vec3(w.Up)
	return game.Car{
		Team: game.Team(w.Team), Pos: game.Vec3(w.Pos), Vel: game.Vec3(w.Vel), AngVel: game.Vec3(w.AngVel),
		Rotation: game.Rotation{Forward: forward, Right: up.Cross(forward), Up: up},
		Boost:    w.Boost, OnGround: w.OnGround, Demolished: w.Demolished,
		HasJumped: w.HasJumped, HasFlipped: w.HasFlipped, HasDoubleJumped: w.HasDoubleJumped, AirTimeSinceJump: w.AirTimeSinceJump,
	}
}

func controls(numbers []float32) game.Controls {
	var array [8]float32
	copy(array[:], numbers)
	return game.ControlsFromArray(array)
}
