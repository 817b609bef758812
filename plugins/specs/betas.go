package ladder

// For returns the betas of Model or of OwnModel, which any other brain starts from too.
func For(brain string) Table {
	if brain == Model {
		return Default()
	}
	return Table{
		{0.1356, 0.1528, 0.1708, 0.1977, 0.2304, 0.2781, 0.3678, 0.545, 1},
		{0.1356, 0.1528, 0.1708, 0.1977, 0.2304, 0.2781, 0.3678, 0.545, 1},
		{0.1356, 0.1528, 0.1708, 0.1977, 0.2304, 0.2781, 0.3678, 0.545, 1},
		{0.1356, 0.1528, 0.1708, 0.1977, 0.2304, 0.2781, 0.3678, 0.545, 1},
	}
}

// Default returns the betas that `dugout ladder calibrate` found for Model. docs/ladder.md gives the method.
func Default() Table {
	threes := Betas{0.2555, 0.2923, 0.3311, 0.3923, 0.4737, 0.5793, 0.7126, 0.9088, 1}
	return Table{
		{0.1356, 0.1528, 0.1708, 0.1977, 0.2304, 0.2781, 0.3678, 0.545, 1},
		{0.199, 0.2275, 0.2642, 0.315, 0.3703, 0.4489, 0.6019, 0.8138, 1},
		threes, threes,
	}
}
