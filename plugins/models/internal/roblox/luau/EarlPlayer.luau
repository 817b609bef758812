--!strict
--!native
--!optimize 2
-- The observations and actions of Necto and Nexto.
--
-- An observation is a query (the car's own row, then its previous action), and a row for the car, each teammate, each
-- opponent, the ball and each pad.

local Controls = require("./Controls")
local Field = require("./Field")
local Numbers = require("./Numbers")
local Sample = require("./Sample")
local State = require("./State")
local Types = require("./Types")

local flag = Numbers.flag

-- The columns of a row. The first five say what it is, and vectors take three each.
local IS_SELF, IS_MATE, IS_OPPONENT, IS_BALL, IS_PAD = 1, 2, 3, 4, 5
local POS, VEL, FORWARD, UP, SPIN = 6, 9, 12, 15, 18
local BOOST, TIMER, ON_GROUND, HAS_FLIP = 21, 22, 23, 24
local ROW_SIZE = 24

local LENGTH_SCALE, SPIN_SCALE = 1 / 2300, 1 / 5.5
local SMALL_PAD_BOOST = 0.12
local MISPLACED_PAD = 28 -- RLGym's table has it 2 uu further up the field

--- How rows are seen, after the half turn for orange: less an origin and a velocity, and turned so that `heading`
--- points along +y.
type View = { team: number, origin: vector, drift: vector, heading: vector }

local BLANK_ROW: { number } = table.create(ROW_SIZE, 0)

--- Appends a row of zeros, and returns how many numbers come before it.
local function addRow(numbers: { number }): number
	local row = #numbers
	table.move(BLANK_ROW, 1, ROW_SIZE, row + 1, numbers)
	return row
end

local function setVector(numbers: { number }, at: number, view: View, v: vector)
	local sign, heading: vector = Field.attackSign(view.team), view.heading
	numbers[at] = sign * (v.x * heading.y - v.y * heading.x)
	numbers[at + 1] = sign * (v.x * heading.x + v.y * heading.y)
	numbers[at + 2] = v.z
end

local function addBody(numbers: { number }, view: View, pos: vector, vel: vector, spin: vector): number
	local row = addRow(numbers)
	setVector(numbers, row + POS, view, (pos - view.origin) * LENGTH_SCALE)
	setVector(numbers, row + VEL, view, (vel - view.drift) * LENGTH_SCALE)
	setVector(numbers, row + SPIN, view, spin * SPIN_SCALE)
	return row
end

local function addCar(numbers: { number }, view: View, car: State.Car, isSelf: boolean, timer: number)
	local row = addBody(numbers, view, car.pos, car.vel, car.spin)
	numbers[row + IS_SELF] = flag(isSelf)
	numbers[row + if car.team == view.team then IS_MATE else IS_OPPONENT] = 1
	setVector(numbers, row + FORWARD, view, car.forward)
	setVector(numbers, row + UP, view, car.up)
	numbers[row + BOOST], numbers[row + TIMER] = car.boost / Field.MAX_BOOST, timer
	numbers[row + ON_GROUND], numbers[row + HAS_FLIP] = flag(car.onGround), flag(State.hasFlip(car))
end

local function addPad(numbers: { number }, view: View, i: number, timer: number)
	local pad = Field.PADS[Field.padOfRLGym(i)]
	local pos = if i == MISPLACED_PAD then pad.pos + vector.create(0, 2, 0) else pad.pos
	local row = addBody(numbers, view, pos, vector.zero, vector.zero)
	numbers[row + IS_PAD], numbers[row + TIMER] = 1, timer
	numbers[row + BOOST] = if pad.big then 1 else SMALL_PAD_BOOST
end

local ALONG_Y = vector.create(0, 1, 0)

--- Writes all but the pads. `timerOf` gives a car's TIMER column.
local function describe(
	numbers: { number },
	view: View,
	state: State.State,
	seat: number,
	previous: Controls.Controls,
	timerOf: (State.Car) -> number
)
	local own, ball = state.cars[seat], state.ball
	local absolute: View = { team = own.team, origin = vector.zero, drift = vector.zero, heading = ALONG_Y }
	table.clear(numbers)
	addCar(numbers, absolute, own, true, timerOf(own))
	Numbers.putControls(numbers, previous)

	addCar(numbers, view, own, true, timerOf(own))
	for _, team in { own.team, 1 - own.team } do
		for other, car in state.cars do
			if other ~= seat and car.team == team then
				addCar(numbers, view, car, false, timerOf(car))
			end
		end
	end
	local row = addBody(numbers, view, ball.pos, ball.vel, ball.spin)
	numbers[row + IS_BALL] = 1
end

local EarlPlayer = {}

local function demolition(car: State.Car): number
	return flag(car.demolished)
end

--- Nexto sees everything from the car's position, turned so that the car heads along +y.
function EarlPlayer.nexto(actions: { Controls.Controls }): Types.Player
	local numbers: { number } = {}

	local function observe(state: State.State, seat: number, previous: Controls.Controls): { number }
		local own = state.cars[seat]
		local heading = Field.unit(Field.flat(own.forward)) * Field.attackSign(own.team)
		if heading == vector.zero then
			heading = ALONG_Y
		end
		local view: View = { team = own.team, origin = own.pos, drift = vector.zero, heading = heading }
		describe(numbers, view, state, seat, previous, demolition)
		for i = 1, #Field.PADS do
			addPad(numbers, view, i, flag(state.pads[Field.padOfRLGym(i)] == 0))
		end
		return numbers
	end

	local function choose(logits: { number }, beta: number, random: Types.Random): Controls.Controls
		return actions[Sample.index(logits, 0, #actions, beta, random)]
	end

	return { observe = observe, choose = choose }
end

-- Necto's timers count down once a decision and wrap. They are quirks of the released bot: a pad's runs while the pad
-- is there, and a car's whether or not it is demolished.
type Timer = { start: number, period: number }
local CAR_TIMER: Timer = { start = 45, period = 46 }
local SMALL_PAD_TIMER: Timer = { start = 60, period = 61 }
local BIG_PAD_TIMER: Timer = { start = 150, period = 150 }

local function readTimer(timer: Timer, decisions: number): number
	return (timer.start - decisions % timer.period) / 150
end

local function chooseForNecto(logits: { number }, beta: number, random: Types.Random): Controls.Controls
	local forward, sideways = Sample.axis(logits, 0, beta, random), Sample.axis(logits, 3, beta, random)
	local handbrake = Sample.button(logits, 10, beta, random)
	return Controls.new({
		throttle = forward,
		steer = sideways,
		pitch = forward,
		yaw = if handbrake then 0 else sideways,
		roll = if handbrake then sideways else 0,
		jump = Sample.button(logits, 6, beta, random),
		boost = Sample.button(logits, 8, beta, random),
		handbrake = handbrake,
	})
end

--- Necto sees everything relative to the car's position and velocity.
function EarlPlayer.necto(): Types.Player
	local numbers: { number } = {}
	local decisions, padAges = 0, table.create(#Field.PADS, 0)

	local function carTimer(_: State.Car): number
		return readTimer(CAR_TIMER, decisions)
	end

	local function observe(state: State.State, seat: number, previous: Controls.Controls): { number }
		local own = state.cars[seat]
		local view: View = { team = own.team, origin = own.pos, drift = own.vel, heading = ALONG_Y }
		describe(numbers, view, state, seat, previous, carTimer)
		for i, age in padAges do
			local pad = Field.padOfRLGym(i)
			local there, timer = state.pads[pad] == 0, if Field.PADS[pad].big then BIG_PAD_TIMER else SMALL_PAD_TIMER
			addPad(numbers, view, i, if there then readTimer(timer, age) else 0)
			padAges[i] = if there then age + 1 else 0
		end
		decisions += 1
		return numbers
	end

	return { observe = observe, choose = chooseForNecto }
end

return EarlPlayer
