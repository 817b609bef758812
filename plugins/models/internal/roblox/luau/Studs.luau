--!strict
--!optimize 2
-- Converts from Roblox's studs and axes to Field's. Controls need no conversion: positive steer is the driver's right.
--
-- The pitch lies along Z, and blue attacks -Z. Roblox is right-handed and Field is not, so the map is a mirror, in
-- which a spin also changes sign.

local State = require("./State")

--- What is read of a BasePart. A car's nose is its LookVector.
export type Part = {
	CFrame: { Position: vector, LookVector: vector, RightVector: vector, UpVector: vector },
	AssemblyLinearVelocity: vector,
	AssemblyAngularVelocity: vector,
}

export type Pitch = {
	centre: vector, -- the centre spot, on the floor, in studs
	uuPerStud: number,
}

local Studs = {}

--- A stud is 28 cm.
Studs.DEFAULT_PITCH = table.freeze({ centre = vector.zero, uuPerStud = 28 }) :: Pitch

local function direction(v: vector): vector
	return vector.create(-v.x, -v.z, v.y)
end

--- Returns a point of the workspace in uu.
function Studs.toField(pitch: Pitch, point: vector): vector
	return direction(point - pitch.centre) * pitch.uuPerStud
end

--- Returns where a point of the field, such as a pad, lies in the workspace.
function Studs.toWorkspace(pitch: Pitch, point: vector): vector
	return pitch.centre + vector.create(-point.x, point.z, -point.y) / pitch.uuPerStud
end

local function motion(pitch: Pitch, part: Part): (vector, vector, vector)
	return Studs.toField(pitch, part.CFrame.Position),
		direction(part.AssemblyLinearVelocity) * pitch.uuPerStud,
		-direction(part.AssemblyAngularVelocity)
end

--- Sets the ball's position, velocity and spin.
function Studs.readBall(pitch: Pitch, ball: State.Ball, part: Part)
	ball.pos, ball.vel, ball.spin = motion(pitch, part)
end

--- Sets a car's position, velocity, spin and attitude. Its boost and the state of its jumps are the game's to set.
function Studs.readCar(pitch: Pitch, car: State.Car, part: Part)
	local frame = part.CFrame
	car.pos, car.vel, car.spin = motion(pitch, part)
	car.forward, car.right, car.up =
		direction(frame.LookVector), direction(frame.RightVector), direction(frame.UpVector)
end

return Studs
