--!strict
--!optimize 2
-- Sends one car of each team to the ball when a countdown ends. Networks are slow or hesitant at kickoffs and, at full
-- strength, would play the same point every time. Only a countdown arms the gate: where the ball lies never does.

local Controls = require("./Controls")
local Field = require("./Field")
local State = require("./State")
local Types = require("./Types")

local TIE_UU = 50 -- a car must be this much nearer the ball to count as nearer
local MAX_AIM_OFFSET_UU = 25 -- beside the ball's centre
local HAND_OVER_UU = 700 -- leaves the brain time for its own challenge, and none to miss the ball
local MAX_RUN_TICKS = 3 * Field.TICK_HZ
local PAD_Y = 2816 -- the small pad in front of the three rear spawns

type Run = { startTick: number, waitTicks: number, aimOffset: number }

export type Gate = {
	random: Types.Random,
	wasCountdown: boolean,
	runs: { [number]: Run }, -- by seat
}

local function distanceToBall(state: State.State, car: State.Car): number
	return vector.magnitude(Field.flat(car.pos - state.ball.pos))
end

--- Returns the team's eligible seat that is nearest the ball, or nil if another of its cars is clearly nearer.
local function chooseTaker(state: State.State, team: number, eligible: { [number]: boolean }): number?
	local nearest = math.huge
	for _, car in state.cars do
		if car.team == team then
			nearest = math.min(nearest, distanceToBall(state, car))
		end
	end
	local taker: number?, leftmost: number = nil, -math.huge
	for seat, car in state.cars do
		local left = car.pos.x * Field.attackSign(team) -- "left goes", as people and networks expect
		if
			car.team == team
			and eligible[seat]
			and distanceToBall(state, car) <= nearest + TIE_UU
			and left > leftmost
		then
			taker, leftmost = seat, left
		end
	end
	return taker
end

--- Returns nil once the run is over.
local function drive(run: Run, state: State.State, car: State.Car): Controls.Controls?
	local ticks, toBall = state.tick - run.startTick, state.ball.pos - car.pos
	if distanceToBall(state, car) < HAND_OVER_UU or ticks >= MAX_RUN_TICKS then
		return nil
	end
	local target = state.ball.pos + Field.unit(vector.create(-toBall.y, toBall.x, 0)) * run.aimOffset
	if math.abs(car.pos.y) > PAD_Y + 300 then
		target = vector.create(math.clamp(car.pos.x, -100, 100), -PAD_Y * Field.attackSign(car.team), 0)
	end
	local ahead = State.toLocal(car, target - car.pos)
	local steer = math.clamp(4 * math.atan2(ahead.y, ahead.x), -1, 1)
	return Controls.new({ throttle = 1, steer = steer, boost = ticks >= run.waitTicks })
end

local Kickoff = {}

function Kickoff.new(random: Types.Random): Gate
	return { random = random, wasCountdown = false, runs = {} }
end

--- Must see every state. It returns the controls of the seats that the script drives, which are always eligible ones.
function Kickoff.step(gate: Gate, state: State.State, eligible: { [number]: boolean }): { [number]: Controls.Controls }
	if gate.wasCountdown and state.phase == "kickoff" then
		for team = Field.BLUE, Field.ORANGE do
			local taker = chooseTaker(state, team, eligible)
			if taker then
				gate.runs[taker] = {
					startTick = state.tick,
					waitTicks = math.floor(3 * gate.random()),
					aimOffset = (2 * gate.random() - 1) * MAX_AIM_OFFSET_UU,
				}
			end
		end
	end
	gate.wasCountdown = state.phase == "countdown"

	local scripted: { [number]: Controls.Controls } = {}
	for seat, run in gate.runs do
		local controls = if state.phase == "kickoff" and eligible[seat]
			then drive(run, state, state.cars[seat])
			else nil
		if controls then
			scripted[seat] = controls
		else
			gate.runs[seat] = nil
		end
	end
	return scripted
end

return Kickoff
