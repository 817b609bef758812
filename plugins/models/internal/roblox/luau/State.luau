--!strict
--!optimize 2
-- All that a bot may know at one tick, in Field's units and axes. Studs converts from Roblox's.

local Field = require("./Field")

--- A kickoff lasts from the end of a countdown to the first touch, and "goal" is the pause before the next countdown.
export type Phase = "play" | "countdown" | "kickoff" | "goal" | "ended"

export type Ball = {
	pos: vector,
	vel: vector, -- uu/s
	spin: vector, -- rad/s, about the world's axes
	frozenFor: number, -- seconds until a freeze lets go
}

--- An ability in use: its index in State.abilities, and the point that it acts on.
export type Effect = { ability: number, secondsLeft: number, anchor: vector }

export type Car = {
	team: number, -- Field.BLUE or Field.ORANGE
	pos: vector,
	vel: vector,
	spin: vector,
	forward: vector,
	right: vector,
	up: vector,
	boost: number, -- 0 to 100
	onGround: boolean, -- three or more wheels touch something
	demolished: boolean,

	-- Since it last stood on its wheels:
	hasJumped: boolean,
	hasDoubleJumped: boolean,
	hasFlipped: boolean,
	airTimeSinceJump: number, -- seconds since the first jump ended
	-- The force is acting now:
	jumping: boolean,
	flipping: boolean,

	-- Only policies from RLGym 2 and GigaLearn read these.
	flipTime: number, -- seconds since the flip began
	jumpHeld: boolean,
	handbrake: number, -- 0 to 1
	boosting: boolean,
	supersonic: boolean,
	hullOnFloor: boolean,
	respawnIn: number, -- seconds

	-- Only a homegrown policy that was trained with abilities reads these.
	cooldowns: { number }, -- seconds until each of State.abilities is ready
	effect: Effect?,
	flung: boolean, -- an ability threw the car, and it has not yet landed
}

--- The kind is "grapple", "freeze", "dash", "punch" or "custom". The range is in uu.
export type Ability = { kind: string, range: number }

export type State = {
	tick: number, -- 120 a second
	phase: Phase,
	phaseLeft: number, -- seconds left of a countdown
	ball: Ball,
	cars: { Car }, -- by seat, from 1
	pads: { number }, -- seconds until each of Field.PADS is back; 0 if it is there
	abilities: { Ability },
}

local MAX_CARS = 8
local FLIP_WINDOW_SECONDS = 1.25

local State = {}

--- Returns a state in open play, with no cars and with every pad there.
function State.new(): State
	return {
		tick = 0,
		phase = "play",
		phaseLeft = 0,
		ball = { pos = vector.create(0, 0, Field.BALL_REST_Z), vel = vector.zero, spin = vector.zero, frozenFor = 0 },
		cars = {},
		pads = table.create(#Field.PADS, 0),
		abilities = {},
	}
end

--- Returns a car that stands on its team's rearmost kickoff spot.
function State.newCar(team: number): Car
	local sign = Field.attackSign(team)
	return {
		team = team,
		pos = vector.create(0, -4608 * sign, Field.CAR_REST_Z),
		vel = vector.zero,
		spin = vector.zero,
		forward = vector.create(0, sign, 0),
		right = vector.create(-sign, 0, 0),
		up = vector.create(0, 0, 1),
		boost = Field.MAX_BOOST / 3,
		onGround = true,
		demolished = false,
		hasJumped = false,
		hasDoubleJumped = false,
		hasFlipped = false,
		airTimeSinceJump = 0,
		jumping = false,
		flipping = false,
		flipTime = 0,
		jumpHeld = false,
		handbrake = 0,
		boosting = false,
		supersonic = false,
		hullOnFloor = false,
		respawnIn = 0,
		cooldowns = {},
		flung = false,
	}
end

--- Reports whether the car can jump, or jump a second time, now.
function State.hasFlip(car: Car): boolean
	return car.onGround or not (car.hasFlipped or car.hasDoubleJumped) and car.airTimeSinceJump < FLIP_WINDOW_SECONDS
end

--- Returns a direction as its forward, right and up parts.
function State.toLocal(car: Car, direction: vector): vector
	return vector.create(
		vector.dot(car.forward, direction),
		vector.dot(car.right, direction),
		vector.dot(car.up, direction)
	)
end

local function limit(v: vector, most: number): vector
	local length = vector.magnitude(v)
	return if length > most then v * (most / length) else v
end

local LOWEST = vector.create(-Field.SIDE_WALL_X, -Field.NET_BACK_Y, 0)
local HIGHEST = vector.create(Field.SIDE_WALL_X, Field.NET_BACK_Y, 2044) -- the height that RLGym normalises by

--- Returns a copy with every body within the limits that networks were trained on.
function State.clamped(state: State): State
	local copy, ball = table.clone(state), table.clone(state.ball)
	ball.pos = vector.clamp(ball.pos, LOWEST, HIGHEST)
	ball.vel, ball.spin = limit(ball.vel, Field.BALL_MAX_SPEED), limit(ball.spin, Field.BALL_MAX_SPIN)
	copy.ball, copy.cars = ball, {}
	for seat, original in state.cars do
		local car = table.clone(original)
		car.pos = vector.clamp(car.pos, LOWEST, HIGHEST)
		car.vel, car.spin = limit(car.vel, Field.CAR_MAX_SPEED), limit(car.spin, Field.CAR_MAX_SPIN)
		copy.cars[seat] = car
	end
	return copy
end

local PHASES = { "play", "countdown", "kickoff", "goal", "ended" }
local SAMPLE_BALL, SAMPLE_CAR = State.new().ball, State.newCar(Field.BLUE)

local function isFinite(value: unknown): boolean
	if type(value) == "number" then
		return value * 0 == 0
	end
	return type(value) ~= "vector" or (value :: vector) * 0 == vector.zero
end

--- Describes a field of the body that is missing, not finite, or of another type than the sample's.
local function faultOf(body: Ball | Car, sample: Ball | Car): string?
	local fields = (body :: unknown) :: { [string]: unknown }
	for name, usual in (sample :: unknown) :: { [string]: unknown } do
		if type(fields[name]) ~= type(usual) or not isFinite(fields[name]) then
			return `{name} is {fields[name]}: expected a {type(usual)}, with no NaN or infinity`
		end
	end
	return nil
end

--- Raises an error that names the field, if the state is not one that a network can read.
function State.check(state: State)
	if type(state.tick) ~= "number" or state.tick % 1 ~= 0 then
		error(`state.tick is {state.tick}: expected a whole number`, 0)
	elseif not table.find(PHASES, state.phase) then
		error(`state.phase is {state.phase}: expected one of {table.concat(PHASES, ", ")}`, 0)
	elseif #state.pads ~= #Field.PADS then
		error(`state.pads has {#state.pads} numbers: expected {#Field.PADS}`, 0)
	elseif #state.cars > MAX_CARS then
		error(`state.cars has {#state.cars} cars: the limit is {MAX_CARS}`, 0)
	end
	local fault = faultOf(state.ball, SAMPLE_BALL)
	if fault then
		error(`state.ball.{fault}`, 0)
	end
	for seat, car in state.cars do
		fault = faultOf(car, SAMPLE_CAR)
		if fault then
			error(`state.cars[{seat}].{fault}`, 0)
		elseif car.team ~= Field.BLUE and car.team ~= Field.ORANGE then
			error(`state.cars[{seat}].team is {car.team}: expected 0 for blue or 1 for orange`, 0)
		end
	end
end

return State
