package ladder

// Default returns the betas that `dugout ladder calibrate` found. docs/ladder.md gives the method.
func Default() Table {
	b := Betas{0.05, 0.07, 0.09, 0.11, 0.13, 0.16, 0.2, 0.3, 1}
	return Table{b, b, b, b}
}
