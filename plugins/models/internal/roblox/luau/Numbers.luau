--!strict
--!native
--!optimize 2
-- Appends to the list of numbers that is an observation.

local Controls = require("./Controls")

local Numbers = {}

function Numbers.flag(set: boolean): number
	return if set then 1 else 0
end

function Numbers.put(numbers: { number }, ...: number)
	local length = #numbers
	for i = 1, select("#", ...) do
		numbers[length + i] = select(i, ...)
	end
end

function Numbers.putVector(numbers: { number }, v: vector)
	table.insert(numbers, v.x)
	table.insert(numbers, v.y)
	table.insert(numbers, v.z)
end

function Numbers.putZeros(numbers: { number }, count: number)
	for _ = 1, count do
		table.insert(numbers, 0)
	end
end

--- Appends the eight numbers that RLGym uses for an action.
function Numbers.putControls(numbers: { number }, controls: Controls.Controls)
	Numbers.put(numbers, controls.throttle, controls.steer, controls.pitch, controls.yaw, controls.roll)
	Numbers.put(numbers, Numbers.flag(controls.jump), Numbers.flag(controls.boost), Numbers.flag(controls.handbrake))
end

return Numbers
