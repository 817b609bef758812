return {
	input = { 1, 2 },
	output = { 3 },
}
