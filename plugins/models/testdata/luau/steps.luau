-- Steps a bot in every seat through the states in Data, and prints how many controls were as expected.
local Bots = require("./Bots")
local Brain = require("./Brain")
local Controls = require("./Controls")
local Data = require("./Data")

local brain, bots, compared = Brain.load(function() end), Bots.new(), 0
for seat in Data[1].state.cars do
	Bots.add(bots, seat, brain)
end
for _, step in Data do
	local got = Bots.step(bots, step.state)
	for seat, expected in step.controls do
		assert(
			Controls.alike(got[seat], expected, 1e-5),
			`tick {step.state.tick}, seat {seat}: {Controls.describe(got[seat])}; expected {Controls.describe(expected)}`
		)
		compared += 1
	end
end
print(compared)
