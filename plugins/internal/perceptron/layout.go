package perceptron

import (
	"math"

	"github.com/dugout-bots/dugout/runtime/game"
)

// The observations, by the names that a settings file uses.
const (
	Default             = "default"               // RLGym 1's DefaultObs
	DefaultScaled       = "default-scaled"        // the same, with the scales of rlgym-ppo's example
	Advanced            = "advanced"              // RLGym 1's AdvancedObs
	AdvancedJump        = "advanced-jump"         // rlgym-tools' AdvancedObsPadder
	RLGym2Default       = "rlgym2-default"        // RLGym 2's DefaultObs
	RLGym2DefaultScaled = "rlgym2-default-scaled" // the same, with the scales of rlgym-ppo's example
	GigaLearnDefault    = "gigalearn-default"     // GigaLearn's DefaultObs and DefaultObsPadded
	GigaLearnAdvanced   = "gigalearn-advanced"    // GigaLearn's AdvancedObs
)

// Piece is a run of numbers in an observation. Package mlp builds each.
type Piece uint8

// The pieces of a header, then those of a car.
const (
	BallMotion     Piece = iota // position, velocity, spin
	PreviousAction              // the eight controls
	PadsAvailable               // 1 or 0
	PadCooldowns                // seconds / 10
	PadReadiness                // GigaLearn's measure, which is 1 for an available pad
	OwnJumpState                // RLGym 2's nine numbers that only the deciding car knows

	Body         // position, forward, up, velocity, spin
	Status       // boost, on the ground, has a flip, demolished
	RLGym2Status // boost, seconds to respawn, on the ground, boosting, supersonic
	HasJump      // it has not jumped
	HasJumped    // it has
	BallFromCar  // the ball's position and velocity, less the car's
	LocalMotion  // the car's spin and BallFromCar, on the car's own axes
	CarFromSelf  // the car's position and velocity, less the deciding car's
)

var pieceWidths = [...]int{
	BallMotion: 9, PreviousAction: 8, PadsAvailable: game.PadCount, PadCooldowns: game.PadCount, PadReadiness: game.PadCount, OwnJumpState: 9,
	Body: 15, Status: 4, RLGym2Status: 5, HasJump: 1, HasJumped: 1, BallFromCar: 6, LocalMotion: 9, CarFromSelf: 6,
}

// Width returns the numbers that the pieces have together.
func Width(pieces []Piece) (numbers int) {
	for _, piece := range pieces {
		numbers += pieceWidths[piece]
	}
	return numbers
}

// Scales are the factors of an observation's positions (per axis) and spins.
type Scales struct {
	Pos  game.Vec3
	Spin float32
}

// Layout is an observation: a header, the deciding car, its teammates, then its opponents.
type Layout struct {
	Name string
	Scales
	Header, Car []Piece
	Others      []Piece // follow Car in every block but the deciding car's

	trainer       trainer
	usuallyPadded bool // for teams
}

// trainer is the family of libraries that an observation comes from.
type trainer uint8

const (
	rlgym1 trainer = iota
	rlgym2
	gigaLearn
)

// Inputs returns the observation's width.
func (l Layout) Inputs(teamSize int) int {
	return Width(l.Header) + 2*teamSize*Width(l.Car) + (2*teamSize-1)*Width(l.Others)
}

var (
	stockScales   = Scales{game.Vec3{X: 1.0 / 2300, Y: 1.0 / 2300, Z: 1.0 / 2300}, 1 / math.Pi}
	exampleScales = Scales{game.Vec3{X: 1.0 / 4096, Y: 1.0 / 6000, Z: 1.0 / 2044}, 1 / game.CarMaxSpin}

	rlgym1Header = []Piece{BallMotion, PreviousAction, PadsAvailable}
	rlgym2Header = []Piece{BallMotion, PadCooldowns, OwnJumpState}
)

// layouts lists observations of the same width from the most common.
var layouts = []Layout{
	{Name: DefaultScaled, Scales: exampleScales, Header: rlgym1Header, Car: []Piece{Body, Status}},
	{Name: Default, Scales: stockScales, Header: rlgym1Header, Car: []Piece{Body, Status}},
	{Name: Advanced, Scales: stockScales, Header: rlgym1Header, Car: []Piece{BallFromCar, Body, Status}, Others: []Piece{CarFromSelf}, usuallyPadded: true},
	{Name: AdvancedJump, Scales: stockScales, Header: rlgym1Header, Car: []Piece{BallFromCar, Body, Status, HasJump}, Others: []Piece{CarFromSelf}, usuallyPadded: true},
	{Name: RLGym2DefaultScaled, Scales: exampleScales, Header: rlgym2Header, Car: []Piece{Body, RLGym2Status}, trainer: rlgym2, usuallyPadded: true},
	{Name: RLGym2Default, Scales: stockScales, Header: rlgym2Header, Car: []Piece{Body, RLGym2Status}, trainer: rlgym2, usuallyPadded: true},
	{
		Name: GigaLearnDefault, Scales: Scales{game.Vec3{X: 1.0 / 4096, Y: 1.0 / 5120, Z: 1.0 / 2044}, 1 / game.CarMaxSpin},
		Header: rlgym1Header, Car: []Piece{Body, Status}, trainer: gigaLearn, usuallyPadded: true,
	},
	{
		Name: GigaLearnAdvanced, Scales: Scales{game.Vec3{X: 1.0 / 5000, Y: 1.0 / 5000, Z: 1.0 / 5000}, 1.0 / 3},
		Header: []Piece{BallMotion, PreviousAction, PadReadiness}, Car: []Piece{Body, LocalMotion, Status, HasJumped}, trainer: gigaLearn,
	},
}
