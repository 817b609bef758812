--!strict
--!native
--!optimize 2
-- Homegrown's inputs, version 1. The field is turned so that the car attacks +y, and mirrored so that the car is at +x.

local Controls = require("./Controls")
local Field = require("./Field")
local Numbers = require("./Numbers")
local State = require("./State")

local flag, put, putVector = Numbers.flag, Numbers.put, Numbers.putVector
local flat, unit, toLocal = Field.flat, Field.unit, State.toLocal

-- Scales that bring inputs to about ±1.
local PER_FIELD_UU, PER_NEAR_UU, PER_SPEED, PER_SPIN = 1 / 2500, 1 / 500, 1 / 1200, 1 / 3
local PER_PLACE = vector.create(PER_FIELD_UU, PER_FIELD_UU, PER_NEAR_UU)

local OPPONENT_SLOTS, TEAMMATE_SLOTS = 3, 2 -- for those nearest the ball
local OTHER_INPUTS, RIVAL_INPUTS, EFFECT_INPUTS, ABILITY_INPUTS = 12, 4, 5, 8

--- An observation in progress. `car` and `ball` are copies in the view, to which `signs` takes a point of the state.
type View = { numbers: { number }, state: State.State, seat: number, signs: vector, car: State.Car, ball: State.Ball }

local HomegrownObservation = {}

--- Reports whether the car sees the field in a mirror.
function HomegrownObservation.mirrors(car: State.Car): boolean
	return car.pos.x * Field.attackSign(car.team) < 0
end

local function newView(numbers: { number }, state: State.State, seat: number): View
	local car, ball = table.clone(state.cars[seat]), table.clone(state.ball)
	local hand = if HomegrownObservation.mirrors(car) then -1 else 1
	local signs = Field.teamFrame(car.team) * vector.create(hand, 1, 1)
	car.pos, car.vel, car.forward, car.up = car.pos * signs, car.vel * signs, car.forward * signs, car.up * signs
	ball.pos, ball.vel = ball.pos * signs, ball.vel * signs
	-- A mirror also reverses spins, and a car's right side.
	car.right, car.spin, ball.spin = car.right * signs * hand, car.spin * signs * hand, ball.spin * signs * hand
	return { numbers = numbers, state = state, seat = seat, signs = signs, car = car, ball = ball }
end

--- Returns a point of the view as ahead of, beside and above the car.
local function fromCar(view: View, point: vector): vector
	return toLocal(view.car, point - view.car.pos)
end

--- Keeps an offset's direction, and spends half of its range on lengths under `halfUU`.
local function putSoftly(numbers: { number }, offset: vector, halfUU: number)
	putVector(numbers, offset * (2 / (vector.magnitude(offset) + halfUU)))
end

local function describeCar(view: View)
	local numbers, car = view.numbers, view.car
	putVector(numbers, car.pos * PER_PLACE)
	putVector(numbers, car.vel * PER_SPEED)
	putVector(numbers, car.forward)
	putVector(numbers, car.up)
	putVector(numbers, toLocal(car, car.vel) * PER_SPEED)
	putVector(numbers, toLocal(car, car.spin) * PER_SPIN)
	put(numbers, car.right.z, car.boost / 50, math.min(car.boost / 10, 1), vector.magnitude(car.vel) * PER_SPEED)
	put(numbers, math.min(car.airTimeSinceJump, 1.5), flag(car.onGround), flag(State.hasFlip(car)))
	put(numbers, flag(car.jumping), flag(car.flipping), flag(car.demolished))
end

local BOUNCE = 0.6

local function reflect(x: number, wall: number): number
	local inside = math.clamp(x, Field.BALL_RADIUS - wall, wall - Field.BALL_RADIUS)
	return inside - BOUNCE * (x - inside)
end

--- A rough guess at the ball's place after some seconds: a parabola that bounces off the floor and the walls.
local function freeFlight(ball: State.Ball, after: number): vector
	local seconds = math.max(after - ball.frozenFor, 0)
	local x, y = reflect(ball.pos.x + ball.vel.x * seconds, Field.SIDE_WALL_X), ball.pos.y + ball.vel.y * seconds
	if math.abs(x) > Field.GOAL_HALF_WIDTH then
		y = reflect(y, Field.BACK_WALL_Y)
	end
	local height, rise = math.max(ball.pos.z - Field.BALL_REST_Z, 0), ball.vel.z
	local impactSpeed = math.sqrt(rise * rise + 2 * Field.GRAVITY * height)
	local landing = (rise + impactSpeed) / Field.GRAVITY
	if landing < seconds then
		height, rise, seconds = 0, BOUNCE * impactSpeed, seconds - landing
	end
	height += seconds * (rise - Field.GRAVITY / 2 * seconds)
	return vector.create(x, y, math.clamp(Field.BALL_REST_Z + height, Field.BALL_REST_Z, Field.CEILING_Z))
end

local function describeBall(view: View)
	local numbers, car, ball = view.numbers, view.car, view.ball
	local offset, ahead = ball.pos - car.pos, fromCar(view, ball.pos)
	local distance = vector.magnitude(offset)
	local closeness = 300 / (distance + 300)
	putVector(numbers, ball.pos * PER_PLACE)
	putVector(numbers, ball.vel * PER_SPEED)
	putVector(numbers, ball.spin * (PER_SPIN / 2))
	putSoftly(numbers, offset, 1000)
	putVector(numbers, ahead * PER_FIELD_UU)
	putVector(numbers, unit(ahead) * 1.5)
	putVector(numbers, ahead * (closeness * closeness / 40)) -- fades with distance, so it gives the fine aim of a touch
	putVector(numbers, toLocal(car, ball.vel) * PER_SPEED)
	put(numbers, distance * PER_FIELD_UU, 4 * closeness, vector.dot(car.vel - ball.vel, unit(offset)) * PER_SPEED)
	put(numbers, math.min(ball.frozenFor, 2))

	-- The ball soon, later, and when the car might reach it. The first is seen from where the car will have coasted.
	local soon = 0.3
	local arrival = math.min(vector.magnitude(flat(offset)) / (vector.magnitude(car.vel) / 2 + 800), 2.5)
	for i, seconds in { soon, 1, arrival } do
		local place = freeFlight(ball, seconds)
		if i == 1 then
			putSoftly(numbers, fromCar(view, place - car.vel * soon), 300)
		else
			putSoftly(numbers, fromCar(view, place), 500)
		end
		put(numbers, place.z * PER_NEAR_UU)
	end
end

local TARGET_GOAL, OWN_GOAL = vector.create(0, Field.BACK_WALL_Y, 0), vector.create(0, -Field.BACK_WALL_Y, 0)

local function describeGoals(view: View)
	local numbers, ball = view.numbers, view.ball.pos
	putSoftly(numbers, fromCar(view, TARGET_GOAL), 2000)
	putSoftly(numbers, fromCar(view, OWN_GOAL), 2000)
	local toBall, shot, threat =
		unit(flat(ball - view.car.pos)), unit(flat(TARGET_GOAL - ball)), unit(flat(OWN_GOAL - ball))
	local localShot = toLocal(view.car, shot)
	put(numbers, vector.dot(toBall, shot), vector.cross(toBall, shot).z, vector.dot(toBall, threat))
	put(numbers, localShot.x, localShot.y)
end

--- Gives the way to the nearest pad of one size that is there.
local function describePad(view: View, big: boolean)
	local nearest, least = view.car.pos, 2 * Field.BACK_WALL_Y
	for i, pad in Field.PADS do
		if pad.big == big and view.state.pads[i] == 0 then
			local pos = pad.pos * view.signs
			local distance = vector.magnitude(pos - view.car.pos)
			if distance < least then
				nearest, least = pos, distance
			end
		end
	end
	local direction = unit(fromCar(view, nearest))
	put(view.numbers, direction.x, direction.y, 1000 / (least + 500))
end

local function describeOther(view: View, other: State.Car?, ownDistance: number)
	local numbers = view.numbers
	if not other then
		Numbers.putZeros(numbers, OTHER_INPUTS)
		return
	end
	local pos, vel = other.pos * view.signs, other.vel * view.signs
	local toBall, ahead = view.ball.pos - pos, fromCar(view, pos)
	local distance, softly = vector.magnitude(toBall), 2 / (vector.magnitude(ahead) + 1000)
	putSoftly(numbers, toBall, 1000)
	put(numbers, 1, ahead.x * softly, ahead.y * softly, pos.y * PER_FIELD_UU, vel.x * PER_SPEED, vel.y * PER_SPEED)
	put(numbers, other.boost / Field.MAX_BOOST, vector.dot(vel, unit(toBall)) * PER_SPEED)
	put(numbers, 2 * (distance - ownDistance) / (distance + ownDistance + 200))
end

local function describeOthers(view: View)
	local state, numbers = view.state, view.numbers
	local function distanceOf(car: State.Car): number
		return vector.magnitude(car.pos - state.ball.pos)
	end
	local opponents: { State.Car }, teammates: { State.Car } = {}, {} -- from the nearest to the ball
	local ownDistance, nearer, behind = distanceOf(state.cars[view.seat]), 0, 0
	for seat, other in state.cars do
		if seat == view.seat or other.demolished then
			continue
		end
		local ranked = if other.team == view.car.team then teammates else opponents
		local at = #ranked + 1
		while at > 1 and distanceOf(ranked[at - 1]) > distanceOf(other) do
			at -= 1
		end
		table.insert(ranked, at, other)
		if ranked == teammates then
			nearer += flag(distanceOf(other) < ownDistance)
			behind += flag(other.pos.y * view.signs.y < view.car.pos.y)
		end
	end

	put(numbers, flag(nearer >= 1), flag(nearer >= 2), math.min(behind, 2))
	if #opponents > 0 then
		putVector(numbers, opponents[1].forward * view.signs)
		put(numbers, flag(opponents[1].onGround))
	else
		Numbers.putZeros(numbers, RIVAL_INPUTS)
	end
	for i = 1, OPPONENT_SLOTS do
		describeOther(view, opponents[i], ownDistance)
	end
	for i = 1, TEAMMATE_SLOTS do
		describeOther(view, teammates[i], ownDistance)
	end
end

local function isUsing(car: State.Car, slot: number): boolean
	return car.effect ~= nil and car.effect.ability == slot
end

local function describeAbility(view: View, slot: number)
	local state, own = view.state, view.state.cars[view.seat]
	local reach, cooldown = state.abilities[slot].range, own.cooldowns[slot] or 0
	local opponentInReach, opponentReady, opponentUsing, teammateUsing = false, false, false, false
	for seat, other in state.cars do
		if seat == view.seat or other.demolished then
			continue
		elseif other.team == own.team then
			teammateUsing = teammateUsing or isUsing(other, slot)
		else
			opponentInReach = opponentInReach or vector.magnitude(other.pos - own.pos) <= reach
			opponentReady = opponentReady or (other.cooldowns[slot] or 0) == 0
			opponentUsing = opponentUsing or isUsing(other, slot)
		end
	end
	put(view.numbers, flag(cooldown == 0), cooldown / (cooldown + 5), flag(isUsing(own, slot)))
	put(view.numbers, flag(vector.magnitude(own.pos - state.ball.pos) <= reach), flag(opponentInReach))
	put(view.numbers, flag(opponentReady), flag(opponentUsing), flag(teammateUsing))
end

local function describeAbilities(view: View, slots: { number })
	local numbers, state, effect = view.numbers, view.state, view.car.effect
	if effect then
		local onBall = vector.magnitude(effect.anchor - state.ball.pos) < 2 * Field.BALL_RADIUS
		putSoftly(numbers, fromCar(view, effect.anchor * view.signs), 500)
		put(numbers, math.min(effect.secondsLeft, 2), flag(onBall))
	else
		Numbers.putZeros(numbers, EFFECT_INPUTS)
	end
	local opponentsFlung = 0
	for _, other in state.cars do
		opponentsFlung += flag(other.flung and other.team ~= view.car.team)
	end
	put(numbers, flag(view.car.flung), opponentsFlung, flag(state.phase ~= "play"))
	for _, slot in slots do
		if slot == 0 then
			Numbers.putZeros(numbers, ABILITY_INPUTS)
		else
			describeAbility(view, slot)
		end
	end
end

--- Replaces what `numbers` holds. `previous` is as the view sees it. `slots` gives the index in State.abilities of each
--- ability that the policy knows, or 0 if the match lacks it.
function HomegrownObservation.write(
	numbers: { number },
	state: State.State,
	seat: number,
	previous: Controls.Controls,
	flipStepsLeft: number,
	slots: { number }
)
	local view = newView(numbers, state, seat)
	table.clear(numbers)
	describeCar(view)
	describeBall(view)
	describeGoals(view)
	describePad(view, false)
	describePad(view, true)
	put(numbers, previous.throttle, previous.yaw, previous.pitch, previous.roll)
	put(numbers, flag(previous.jump), flag(previous.boost), flag(previous.handbrake), flipStepsLeft)
	describeOthers(view)
	if #slots > 0 then
		describeAbilities(view, slots)
	end
end

return HomegrownObservation
