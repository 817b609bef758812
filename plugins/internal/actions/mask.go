package actions

import (
	"slices"

	"github.com/dugout-bots/dugout/runtime/game"
)

// What GigaLearn's mask asks about a car.
const (
	grounded = 1 << iota
	hasBoost
	canJump
	situations
)

var allowedRows = func() (rows [situations][]uint8) {
	for situation := range rows {
		for row := range Nexto {
			if isAllowed(row, situation) {
				rows[situation] = append(rows[situation], uint8(row))
			}
		}
	}
	return rows
}()

// isAllowed keeps two quirks that policies were trained with: the first air row
// is never allowed, and a jump is allowed with boost even when there is none.
func isAllowed(row, situation int) bool {
	const firstAirRow = 24
	switch {
	case Nexto[row].Jump:
		return situation&canJump != 0
	case Nexto[row].Boost && situation&hasBoost == 0:
		return false
	case situation&grounded != 0:
		return row < firstAirRow
	}
	groundRowsThatFly := []int{7, 8, 11, 15, 18, 23}
	return row > firstAirRow || slices.Contains(groundRowsThatFly, row)
}

// Allowed returns the rows of Nexto that GigaLearn lets a car choose, in order.
func Allowed(car *game.Car) []uint8 {
	situation := 0
	if car.OnGround {
		situation |= grounded
	}
	if car.Boost != 0 {
		situation |= hasBoost
	}
	if car.HasFlip() || car.HullOnFloor {
		situation |= canJump
	}
	return allowedRows[situation]
}
