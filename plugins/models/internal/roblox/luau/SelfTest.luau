--!strict
--!optimize 2
-- Checks a loaded brain, from game states to actions, against what Dugout itself answered when it made the export.

local Brain = require("./Brain")
local Cases = require("./Cases")
local Controls = require("./Controls")
local State = require("./State")
local Types = require("./Types")

local AXIS_TOLERANCE = 1e-3 -- for policies whose actions are continuous

--- Returns how far rounding may move a logit. Small ones may be the difference of large sums.
local function roundingOf(logits: { number }): number
	local largest = 100
	for _, logit in logits do
		largest = math.max(largest, math.abs(logit))
	end
	return 1e-5 * largest
end

local function checkLogits(got: { number }, expected: { number }): string?
	if #got ~= #expected then
		return `there are {#got} logits, not {#expected}`
	end
	local tolerance = roundingOf(expected)
	for i, logit in expected do
		local near = math.abs(got[i] - logit) <= tolerance -- false for NaN
		if not near then
			return `logit {i} is {got[i]}, not {logit}`
		end
	end
	return nil
end

local SelfTest = {}

--- Raises an error at the first case that differs, and otherwise returns how many passed. Without `cases`, it plays
--- the export's own.
function SelfTest.run(brain: Brain.Brain, cases: { Types.Case }?): number
	local player, played = brain.newPlayer(), cases or Cases
	for i, case in played do
		if case.reset then
			player = brain.newPlayer()
		end
		State.check(case.state)
		local logits = brain.network(player.observe(State.clamped(case.state), case.seat, case.previous))
		local fault, action = checkLogits(logits, case.logits), player.choose(logits, 1, math.random)
		if not fault and not Controls.alike(action, case.action, AXIS_TOLERANCE) then
			fault = `the action is ({Controls.describe(action)}), not ({Controls.describe(case.action)})`
		end
		if fault then
			error(`{brain.model.name} failed its self-test at case {i}: {fault}. Export the model again`, 0)
		end
	end
	return #played
end

return SelfTest
