package actions

import (
	"testing"

	"github.com/dugout-bots/dugout/runtime/game"
)

func TestKnownRows(t *testing.T) {
	for _, c := range []struct {
		name string
		row  game.Controls
		want [8]float32
	}{
		{"Nexto 0", Nexto[0], [8]float32{-1, -1, 0, -1, 0, 0, 0, 0}},
		{"Nexto 8", Nexto[8], [8]float32{}},
		{"Nexto 57", Nexto[57], [8]float32{1, 0, 0, 0, 0, 1, 1, 0}},
		{"Immortal 75", Immortal[75], [8]float32{1, 0, 0, 0, 0, 1, 1, 1}},
	} {
		if got := c.row.Array(); got != c.want {
			t.Errorf("%s is %v, want %v", c.name, got, c.want)
		}
	}
}

func TestNoRowRepeats(t *testing.T) {
	for _, table := range [][]game.Controls{Nexto[:], Immortal[:]} {
		seen := map[game.Controls]bool{}
		for i, row := range table {
			if seen[row] {
				t.Errorf("row %d of %d repeats an earlier one", i, len(table))
			}
			seen[row] = true
		}
	}
}
