--!strict
--!optimize 2
-- Plays Element, Immortal, Karma, and a policy of your own from RLGym or GigaLearn.

local Controls = require("./Controls")
local MlpObservation = require("./MlpObservation")
local Sample = require("./Sample")
local State = require("./State")
local Types = require("./Types")

type Controls = Controls.Controls

local function chooseEach(logits: { number }, beta: number, random: Types.Random): Controls
	return Controls.new({
		throttle = Sample.axis(logits, 0, beta, random),
		steer = Sample.axis(logits, 3, beta, random),
		pitch = Sample.axis(logits, 6, beta, random),
		yaw = Sample.axis(logits, 9, beta, random),
		roll = Sample.axis(logits, 12, beta, random),
		jump = Sample.button(logits, 15, beta, random),
		boost = Sample.button(logits, 17, beta, random),
		handbrake = Sample.button(logits, 19, beta, random),
	})
end

--- Reads rlgym-ppo's head: eight means, then eight spreads, all before tanh.
local function chooseContinuous(logits: { number }, beta: number, random: Types.Random): Controls
	local leastSpread, mostSpread = 0.1, 1 -- rlgym-ppo's defaults
	local function draw(i: number): number
		local spread = leastSpread + (math.tanh(logits[8 + i]) + 1) * (mostSpread - leastSpread) / 2
		return Sample.normal(math.tanh(logits[i]), spread, beta, random)
	end
	return Controls.new({
		throttle = draw(1),
		steer = draw(2),
		pitch = draw(3),
		yaw = draw(4),
		roll = draw(5),
		jump = draw(6) > 0,
		boost = draw(7) > 0,
		handbrake = draw(8) > 0,
	})
end

local LAST_GROUND_ROW = 24
local GROUND_ROWS_THAT_FLY = { 8, 9, 12, 16, 19, 24 }

--- GigaLearn's mask. It keeps two quirks that policies were trained with: the first air row is never allowed, and a
--- jump is allowed with boost even when there is none.
local function isAllowed(row: number, action: Controls, car: State.Car): boolean
	if action.jump then
		return State.hasFlip(car) or car.hullOnFloor
	elseif action.boost and car.boost == 0 then
		return false
	elseif car.onGround then
		return row <= LAST_GROUND_ROW
	end
	return row > LAST_GROUND_ROW + 1 or table.find(GROUND_ROWS_THAT_FLY, row) ~= nil
end

local MlpPlayer = {}

--- `actions` is the table of a policy that has one head.
function MlpPlayer.new(settings: Types.MlpSettings, actions: { Controls }): Types.Player
	local numbers: { number }, allowedRows: { number } = {}, {}
	-- What it last chose and what it then applied, which differ by the rule on yaw.
	local chosen, applied = Controls.NEUTRAL, Controls.NEUTRAL

	local function observe(state: State.State, seat: number, previous: Controls): { number }
		local remembered = if Controls.alike(previous, applied, 0) then chosen else previous
		MlpObservation.write(numbers, settings, state, seat, remembered)
		table.clear(allowedRows)
		for row, action in actions do
			if settings.head ~= "lookup-masked" or isAllowed(row, action, state.cars[seat]) then
				table.insert(allowedRows, row)
			end
		end
		return numbers
	end

	local function choose(logits: { number }, beta: number, random: Types.Random): Controls
		if settings.head == "multi-discrete" then
			chosen = chooseEach(logits, beta, random)
		elseif settings.head == "continuous" then
			chosen = chooseContinuous(logits, beta, random)
		else
			chosen = actions[Sample.among(logits, 0, allowedRows, beta, random)]
		end
		applied = table.clone(chosen)
		if chosen.jump and settings.noYawInJumps then
			applied.yaw = 0
		end
		return applied
	end

	return { observe = observe, choose = choose }
end

return MlpPlayer
