--!strict
--!optimize 2
-- Everything that a driver can do in a tick.

--- The axes run from -1 to 1. Positive steer and yaw turn right, positive pitch lifts the nose and positive roll drops
--- the right side. `ability` is an index into State.abilities, or 0 to fire nothing.
export type Controls = {
	throttle: number,
	steer: number,
	pitch: number,
	yaw: number,
	roll: number,
	jump: boolean,
	boost: boolean,
	handbrake: boolean,
	ability: number,
}

export type Pressed = {
	throttle: number?,
	steer: number?,
	pitch: number?,
	yaw: number?,
	roll: number?,
	jump: boolean?,
	boost: boolean?,
	handbrake: boolean?,
}

local Controls = {}

--- Returns controls in which all that is not given is released.
function Controls.new(pressed: Pressed): Controls
	return {
		throttle = pressed.throttle or 0,
		steer = pressed.steer or 0,
		pitch = pressed.pitch or 0,
		yaw = pressed.yaw or 0,
		roll = pressed.roll or 0,
		jump = pressed.jump or false,
		boost = pressed.boost or false,
		handbrake = pressed.handbrake or false,
		ability = 0,
	}
end

Controls.NEUTRAL = table.freeze(Controls.new({}))

--- Reports whether both press the same buttons, with axes no further apart than the tolerance.
function Controls.alike(a: Controls, b: Controls, tolerance: number): boolean
	local apart = math.max(
		math.abs(a.throttle - b.throttle),
		math.abs(a.steer - b.steer),
		math.abs(a.pitch - b.pitch),
		math.abs(a.yaw - b.yaw),
		math.abs(a.roll - b.roll)
	)
	return apart <= tolerance and a.jump == b.jump and a.boost == b.boost and a.handbrake == b.handbrake
end

function Controls.describe(c: Controls): string
	return `throttle {c.throttle}, steer {c.steer}, pitch {c.pitch}, yaw {c.yaw}, roll {c.roll}, `
		.. `jump {c.jump}, boost {c.boost}, handbrake {c.handbrake}`
end

return Controls
