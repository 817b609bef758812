--!strict
--!optimize 2
-- The field that the networks were trained on, in uu (about a centimetre), with z up. Blue defends -y.

export type Pad = { pos: vector, big: boolean }

local function small(x: number, y: number): Pad
	return { pos = vector.create(x, y, 70), big = false }
end

local function big(x: number, y: number): Pad
	return { pos = vector.create(x, y, 73), big = true }
end

-- Blue's half. Orange's is the same after a half turn, in reverse order.
local pads: { Pad } = {
	small(0, -4240),
	small(-1792, -4184),
	small(1792, -4184),
	big(-3072, -4096),
	big(3072, -4096),
	small(-940, -3308),
	small(940, -3308),
	small(0, -2816),
	small(-3584, -2484),
	small(3584, -2484),
	small(-1788, -2300),
	small(1788, -2300),
	small(-2048, -1036),
	small(2048, -1036),
	small(0, -1024),
	big(-3584, 0),
	small(-1024, 0),
}
for i = #pads, 1, -1 do
	table.insert(pads, { pos = pads[i].pos * vector.create(-1, -1, 1), big = pads[i].big })
end

local Field = {
	TICK_HZ = 120,
	BLUE = 0,
	ORANGE = 1,

	SIDE_WALL_X = 4096,
	BACK_WALL_Y = 5120,
	NET_BACK_Y = 6000,
	CEILING_Z = 2048,
	GOAL_HALF_WIDTH = 896,
	BALL_RADIUS = 91.25,
	BALL_REST_Z = 93.15,
	CAR_REST_Z = 17,

	GRAVITY = 650, -- uu/s²
	CAR_MAX_SPEED = 2300, -- uu/s
	CAR_MAX_SPIN = 5.5, -- rad/s
	BALL_MAX_SPEED = 6000,
	BALL_MAX_SPIN = 6,
	MAX_BOOST = 100,

	PADS = pads, -- in the order of State.pads: by y, then by x
}

--- Returns 1 for the team that attacks +y, and -1 for the other.
function Field.attackSign(team: number): number
	return if team == Field.BLUE then 1 else -1
end

--- Returns the factors that turn a vector so that the team attacks +y, as every policy does.
function Field.teamFrame(team: number): vector
	local sign = Field.attackSign(team)
	return vector.create(sign, sign, 1)
end

local swappedPads: { [number]: number } = { [14] = 15, [15] = 14, [20] = 21, [21] = 20 }

--- Returns the index in PADS of the pad that is i-th in RLGym's order.
function Field.padOfRLGym(i: number): number
	return swappedPads[i] or i
end

--- Returns v as seen from above.
function Field.flat(v: vector): vector
	return vector.create(v.x, v.y, 0)
end

--- Returns v at length 1, or zero if it has no direction.
function Field.unit(v: vector): vector
	local length = vector.magnitude(v)
	return if length < 1e-12 then vector.zero else v / length
end

return Field
