--!strict
--!optimize 2
-- Homegrown's moves. Its outputs are a value that only training reads, the logits of the ground moves and of the air
-- moves, and, if it has abilities, those of firing nothing and of firing each.

local Controls = require("./Controls")
local HomegrownObservation = require("./HomegrownObservation")
local Sample = require("./Sample")
local State = require("./State")
local Types = require("./Types")

type Controls = Controls.Controls

--- A whole flip makes three decisions of one choice: jump, let go, and dodge with the controls.
type Move = { controls: Controls, wholeFlip: boolean }
--- `skip` is the number of outputs before the head's own.
type Head = { skip: number, moves: { Move } }

local GENTLE_STEER = 0.3

local function add(head: Head, pressed: Controls.Pressed, wholeFlip: boolean?)
	table.insert(head.moves, { controls = Controls.new(pressed), wholeFlip = wholeFlip == true })
end

local ground: Head = { skip = 1, moves = {} }
local function drive(throttle: number, boost: boolean, handbrake: boolean, steers: { number })
	for _, steer in steers do
		add(ground, { throttle = throttle, steer = steer, yaw = steer, boost = boost, handbrake = handbrake })
	end
end
for _, boost in { false, true } do
	drive(1, boost, false, { -1, -GENTLE_STEER, 0, GENTLE_STEER, 1 })
	drive(1, boost, true, { -1, 1 })
	add(ground, { throttle = 1, jump = true, boost = boost })
end
drive(0, false, false, { -1, 0, 1 })
drive(-1, false, false, { -1, 0, 1 })
drive(-1, false, true, { -1, 1 })
for _, stick in { { -1, 0 }, { -1, -1 }, { -1, 1 }, { 0, -1 }, { 0, 1 }, { 1, 0 } } do
	add(ground, { throttle = 1, pitch = stick[1], yaw = stick[2], jump = true }, true)
end

local air: Head = { skip = ground.skip + #ground.moves, moves = {} }
local function fly(pressed: Controls.Pressed)
	pressed.throttle, pressed.steer = 1, pressed.yaw
	add(air, pressed)
end
for pitch = -1, 1 do
	for yaw = -1, 1 do
		fly({ pitch = pitch, yaw = yaw })
		fly({ pitch = pitch, yaw = yaw, boost = true })
		fly({ pitch = pitch, yaw = yaw, jump = true })
	end
end
fly({ roll = -1 })
fly({ roll = 1 })
fly({ handbrake = true })
fly({ jump = true, boost = true })
fly({ pitch = 1, jump = true, boost = true })

local PLAIN_OUTPUTS = air.skip + #air.moves

--- Returns a copy, with left and right swapped if `mirror` is set.
local function seenIn(mirror: boolean, controls: Controls): Controls
	local copy = table.clone(controls)
	if mirror then
		copy.steer, copy.yaw, copy.roll = 0 - copy.steer, 0 - copy.yaw, 0 - copy.roll -- unlike -x, no negative zero
	end
	return copy
end

--- Returns the indexes of the moves that would do something for the car.
local function usefulMoves(head: Head, car: State.Car): { number }
	local useful, hasFlip = {}, State.hasFlip(car)
	for i, move in head.moves do
		if (car.boost ~= 0 or not move.controls.boost) and (hasFlip or not move.controls.jump) then
			table.insert(useful, i)
		end
	end
	return useful
end

--- Matches the policy's abilities to the match's by kind, and a game's own in order. 0 stands for one that it lacks.
local function findSlots(kinds: { string }, state: State.State): { number }
	local slots = table.create(#kinds, 0)
	for i, kind in kinds do
		for slot, offered in state.abilities do
			if offered.kind == kind and not table.find(slots, slot) then
				slots[i] = slot
				break
			end
		end
	end
	return slots
end

--- Returns the choices of the ability head: 1 to fire nothing, and 1 + i for the policy's i-th ability if it is ready.
local function firingChoices(slots: { number }, state: State.State, car: State.Car): { number }
	local choices = { 1 }
	if state.phase == "play" and not car.demolished and not car.effect then
		for i, slot in slots do
			if slot ~= 0 and (car.cooldowns[slot] or 0) == 0 then
				table.insert(choices, 1 + i)
			end
		end
	end
	return choices
end

local HomegrownPlayer = {}

--- `abilities` lists the kinds that the policy was trained to fire.
function HomegrownPlayer.new(abilities: { string }): Types.Player
	local numbers: { number } = {}
	local dodge, flipStepsLeft = Controls.NEUTRAL, 0
	-- As of the last observation:
	local mirror, head = false, ground
	local moves: { number }, slots: { number }, firing: { number } = {}, {}, {}

	local function observe(state: State.State, seat: number, previous: Controls): { number }
		local car = state.cars[seat]
		if car.demolished or flipStepsLeft == 2 and not previous.jump then -- something else drove in place of the jump
			flipStepsLeft = 0
		end
		mirror, head = HomegrownObservation.mirrors(car), if car.onGround and not car.jumping then ground else air
		moves, slots = if car.demolished then { 1 } else usefulMoves(head, car), findSlots(abilities, state)
		firing = firingChoices(slots, state, car)
		HomegrownObservation.write(numbers, state, seat, seenIn(mirror, previous), flipStepsLeft, slots)
		return numbers
	end

	local function chooseMove(logits: { number }, beta: number, random: Types.Random): Controls
		if flipStepsLeft > 0 then
			flipStepsLeft -= 1
			return if flipStepsLeft == 1 then Controls.new({ throttle = 1 }) else dodge
		end
		local move = head.moves[Sample.among(logits, head.skip, moves, beta, random)]
		local controls = seenIn(mirror, move.controls)
		if move.wholeFlip then
			dodge, flipStepsLeft = controls, 2
			return Controls.new({ throttle = 1, jump = true })
		end
		return controls
	end

	local function choose(logits: { number }, beta: number, random: Types.Random): Controls
		local controls = chooseMove(logits, beta, random)
		if #firing > 1 then
			local choice = Sample.among(logits, PLAIN_OUTPUTS, firing, beta, random)
			controls.ability = if choice == 1 then 0 else slots[choice - 1]
		end
		return controls
	end

	return { observe = observe, choose = choose }
end

return HomegrownPlayer
