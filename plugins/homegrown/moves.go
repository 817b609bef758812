package homegrown

import "github.com/dugout-bots/dugout/runtime/game"

// move is one thing that the policy can choose. The order of the moves is part of the stored format.
type move struct {
	game.Controls
	// wholeFlip makes three decisions of one choice: jump, let go, and dodge with the
	// controls. Random play seldom strings those together, so it would not learn them.
	wholeFlip bool
}

// moveSet is the moves of one head.
type moveSet struct {
	first                 int // among the network's outputs
	moves                 []move
	all, boosting, jumped uint32 // a bit for each move
}

const (
	groundMoveCount, airMoveCount = 30, 32
	// gentleSteer lets a car hold a line without swinging between full left and right.
	gentleSteer = 0.3
)

var (
	groundSet = newMoveSet(ValueOutput+1, groundMoves())
	airSet    = newMoveSet(ValueOutput+1+groundMoveCount, airMoves())
)

func newMoveSet(first int, moves []move) *moveSet {
	set := &moveSet{first: first, moves: moves}
	for i, m := range moves {
		set.all |= 1 << i
		if m.Boost {
			set.boosting |= 1 << i
		}
		if m.Jump {
			set.jumped |= 1 << i
		}
	}
	return set
}

// head returns the moves that would do something for the car.
func (s *moveSet) head(car *game.Car) Head {
	allowed := s.all
	if car.Boost == 0 {
		allowed &^= s.boosting
	}
	if !car.HasFlip() {
		allowed &^= s.jumped
	}
	return Head{First: s.first, Allowed: allowed}
}

func groundMoves() (moves []move) {
	drive := func(throttle float32, boost, handbrake bool, steers ...float32) {
		for _, steer := range steers {
			moves = append(moves, move{Controls: game.Controls{Throttle: throttle, Steer: steer, Yaw: steer, Boost: boost, Handbrake: handbrake}})
		}
	}
	for _, boost := range []bool{false, true} {
		drive(1, boost, false, -1, -gentleSteer, 0, gentleSteer, 1)
		drive(1, boost, true, -1, 1)
		moves = append(moves, move{Controls: game.Controls{Throttle: 1, Jump: true, Boost: boost}})
	}
	drive(0, false, false, -1, 0, 1)
	drive(-1, false, false, -1, 0, 1)
	drive(-1, false, true, -1, 1)
	for _, stick := range [][2]float32{{-1, 0}, {-1, -1}, {-1, 1}, {0, -1}, {0, 1}, {1, 0}} {
		moves = append(moves, move{game.Controls{Throttle: 1, Pitch: stick[0], Yaw: stick[1], Jump: true}, true})
	}
	return moves
}

func airMoves() (moves []move) {
	fly := func(c game.Controls) {
		c.Throttle, c.Steer = 1, c.Yaw
		moves = append(moves, move{Controls: c})
	}
	axis := []float32{-1, 0, 1}
	for _, pitch := range axis {
		for _, yaw := range axis {
			fly(game.Controls{Pitch: pitch, Yaw: yaw})
			fly(game.Controls{Pitch: pitch, Yaw: yaw, Boost: true})
			fly(game.Controls{Pitch: pitch, Yaw: yaw, Jump: true})
		}
	}
	fly(game.Controls{Roll: -1})
	fly(game.Controls{Roll: 1})
	fly(game.Controls{Handbrake: true})
	fly(game.Controls{Jump: true, Boost: true})
	fly(game.Controls{Pitch: 1, Jump: true, Boost: true})
	return moves
}

// mirrored swaps left and right.
func mirrored(c game.Controls) game.Controls {
	c.Steer, c.Yaw, c.Roll = 0-c.Steer, 0-c.Yaw, 0-c.Roll // unlike -x, this leaves no negative zero
	return c
}
