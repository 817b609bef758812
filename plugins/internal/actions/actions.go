// Package actions holds the tables from which policies with a single head pick
// their controls. Callers must not change them.
package actions

import "github.com/dugout-bots/dugout/runtime/game"

var (
	// Nexto has the 90 actions of Nexto, which Karma and most rlgym-ppo bots use too.
	Nexto = [90]game.Controls(append(onGround(), nextoInAir()...))
	// Immortal has the 126 actions of Immortal.
	Immortal = [126]game.Controls(append(onGround(), immortalInAir()...))
)

var (
	axis   = []float32{-1, 0, 1}
	button = []bool{false, true}
)

// onGround lists the 24 ways to drive. Boost goes only with full throttle.
func onGround() (rows []game.Controls) {
	for _, throttle := range axis {
		for _, steer := range axis {
			for _, boost := range button {
				if boost && throttle != 1 {
					continue
				}
				row := game.Controls{Throttle: throttle, Steer: steer, Yaw: steer, Boost: boost}
				rows = append(rows, row)
				row.Handbrake = true
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// inAir lists the 102 ways to fly that are not also ways to drive.
func inAir() (rows []game.Controls) {
	for _, pitch := range axis {
		for _, yaw := range axis {
			for _, roll := range axis {
				for _, jump := range button {
					if pitch == 0 && roll == 0 && !jump {
						continue
					}
					row := game.Controls{Steer: yaw, Pitch: pitch, Yaw: yaw, Roll: roll, Jump: jump}
					rows = append(rows, row)
					row.Throttle, row.Boost = 1, true
					rows = append(rows, row)
				}
			}
		}
	}
	return rows
}

func immortalInAir() []game.Controls {
	rows := inAir()
	for i := range rows {
		rows[i].Handbrake = true
	}
	return rows
}

// nextoInAir aims side flips with roll alone, and slides out of every flip.
func nextoInAir() (rows []game.Controls) {
	for _, row := range inAir() {
		if row.Jump && row.Yaw != 0 {
			continue
		}
		row.Handbrake = row.Jump && (row.Pitch != 0 || row.Roll != 0)
		rows = append(rows, row)
	}
	return rows
}
