--!strict
--!native
--!optimize 2
-- Builds the pieces that an MLP's settings list, in the frame of the deciding team.

local Controls = require("./Controls")
local Field = require("./Field")
local Numbers = require("./Numbers")
local State = require("./State")
local Types = require("./Types")

local flag, put, putVector = Numbers.flag, Numbers.put, Numbers.putVector

local SPEED_SCALE = 1 / 2300
local FLIP_SECONDS = 0.65

--- An observation in progress.
type View = {
	numbers: { number },
	settings: Types.MlpSettings,
	state: State.State,
	own: State.Car,
	previous: Controls.Controls,
	frame: vector,
}

local function putPosition(view: View, pos: vector)
	putVector(view.numbers, pos * view.settings.positionScale * view.frame)
end

local function putScaled(view: View, v: vector, scale: number)
	putVector(view.numbers, v * view.frame * scale)
end

--- Returns the seconds until the i-th pad is back, in the order in which the team sees them.
local function cooldown(view: View, i: number): number
	return view.state.pads[Field.padOfRLGym(if view.own.team == Field.BLUE then i else #Field.PADS + 1 - i)]
end

local pieces: { [string]: (view: View, car: State.Car) -> () } = {}

function pieces.ballMotion(view: View, _: State.Car)
	local ball = view.state.ball
	putPosition(view, ball.pos)
	putScaled(view, ball.vel, SPEED_SCALE)
	putScaled(view, ball.spin, view.settings.spinScale)
end

function pieces.previousAction(view: View, _: State.Car)
	Numbers.putControls(view.numbers, view.previous)
end

function pieces.padsAvailable(view: View, _: State.Car)
	for i = 1, #Field.PADS do
		table.insert(view.numbers, flag(cooldown(view, i) == 0))
	end
end

function pieces.padCooldowns(view: View, _: State.Car)
	for i = 1, #Field.PADS do
		table.insert(view.numbers, cooldown(view, i) / 10)
	end
end

--- GigaLearn reads the opposite pad's timer by mistake, and its policies have learned that.
function pieces.padReadiness(view: View, _: State.Car)
	for i = 1, #Field.PADS do
		table.insert(view.numbers, if cooldown(view, i) == 0 then 1 else 1 / (1 + cooldown(view, #Field.PADS + 1 - i)))
	end
end

function pieces.ownJumpState(view: View, car: State.Car)
	local flipping = car.hasFlipped and car.flipTime < FLIP_SECONDS
	local canFlipNow = State.hasFlip(car) and not car.onGround and not car.jumpHeld
	put(view.numbers, flag(car.jumpHeld), car.handbrake, flag(car.hasJumped), flag(car.jumping), flag(car.hasFlipped))
	put(view.numbers, flag(flipping), flag(car.hasDoubleJumped), flag(canFlipNow), car.airTimeSinceJump)
end

function pieces.body(view: View, car: State.Car)
	putPosition(view, car.pos)
	putScaled(view, car.forward, 1)
	putScaled(view, car.up, 1)
	putScaled(view, car.vel, SPEED_SCALE)
	putScaled(view, car.spin, view.settings.spinScale)
end

function pieces.status(view: View, car: State.Car)
	put(view.numbers, car.boost / Field.MAX_BOOST, flag(car.onGround), flag(State.hasFlip(car)), flag(car.demolished))
end

function pieces.rlgym2Status(view: View, car: State.Car)
	put(view.numbers, car.boost / Field.MAX_BOOST, car.respawnIn)
	put(view.numbers, flag(car.onGround), flag(car.boosting), flag(car.supersonic))
end

function pieces.hasJump(view: View, car: State.Car)
	put(view.numbers, flag(not car.hasJumped))
end

function pieces.hasJumped(view: View, car: State.Car)
	put(view.numbers, flag(car.hasJumped))
end

function pieces.ballFromCar(view: View, car: State.Car)
	putPosition(view, view.state.ball.pos - car.pos)
	putScaled(view, view.state.ball.vel - car.vel, SPEED_SCALE)
end

function pieces.localMotion(view: View, car: State.Car)
	local ball, settings = view.state.ball, view.settings
	putVector(view.numbers, State.toLocal(car, car.spin) * settings.spinScale)
	putVector(view.numbers, State.toLocal(car, ball.pos - car.pos) * settings.positionScale)
	putVector(view.numbers, State.toLocal(car, ball.vel - car.vel) * SPEED_SCALE)
end

function pieces.carFromSelf(view: View, car: State.Car)
	putPosition(view, car.pos - view.own.pos)
	putScaled(view, car.vel - view.own.vel, SPEED_SCALE)
end

local function putPieces(view: View, names: { string }, car: State.Car)
	for _, name in names do
		pieces[name](view, car)
	end
end

--- Adds the block of another car. If the team has none left, that is a parked car, or zeros with padding.
local function putSlot(view: View, car: State.Car?, team: number)
	local before, shown = #view.numbers, car or State.newCar(team)
	putPieces(view, view.settings.car, shown)
	putPieces(view, view.settings.others, shown)
	if not car and view.settings.padding then
		for i = before + 1, #view.numbers do
			view.numbers[i] = 0
		end
	end
end

local function putTeam(view: View, team: number, slots: number)
	local filled = 0
	for _, car in view.state.cars do
		if filled < slots and car.team == team and car ~= view.own then
			putSlot(view, car, team)
			filled += 1
		end
	end
	for _ = filled + 1, slots do
		putSlot(view, nil, team)
	end
end

--- Returns how many of a car's teammates are nearer the ball.
local function rankOf(state: State.State, seat: number): number
	local own, nearer = state.cars[seat], 0
	local ownDistance = vector.magnitude(own.pos - state.ball.pos)
	for other, car in state.cars do
		local distance = vector.magnitude(car.pos - state.ball.pos)
		if car.team == own.team and (distance < ownDistance or distance == ownDistance and other < seat) then
			nearer += 1
		end
	end
	return nearer
end

--- Pairs the two teams' cars by their rank in distance to the ball. Those left over share the last opponent.
local function opponentOf(state: State.State, seat: number): State.Car?
	local ownRank, bestRank = rankOf(state, seat), -1
	local found: State.Car? = nil
	for other, car in state.cars do
		if car.team ~= state.cars[seat].team then
			local rank = rankOf(state, other)
			if rank <= ownRank and rank > bestRank then
				found, bestRank = car, rank
			end
		end
	end
	return found
end

local MlpObservation = {}

--- Replaces what `numbers` holds.
function MlpObservation.write(
	numbers: { number },
	settings: Types.MlpSettings,
	state: State.State,
	seat: number,
	previous: Controls.Controls
)
	local own = state.cars[seat]
	local frame = Field.teamFrame(own.team)
	local view =
		{ numbers = numbers, settings = settings, state = state, own = own, previous = previous, frame = frame }
	table.clear(numbers)
	putPieces(view, settings.header, own)
	putPieces(view, settings.car, own)
	if settings.teamSize == 1 then
		putSlot(view, opponentOf(state, seat), 1 - own.team)
	else
		putTeam(view, own.team, settings.teamSize - 1)
		putTeam(view, 1 - own.team, settings.teamSize)
	end
end

return MlpObservation
