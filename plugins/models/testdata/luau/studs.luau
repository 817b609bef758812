-- Reads a car that faces -Z and turns to its right, on a pitch away from the origin.
local Field = require("./Field")
local State = require("./State")
local Studs = require("./Studs")

local pitch = { centre = vector.create(100, 5, 0), uuPerStud = Studs.DEFAULT_PITCH.uuPerStud }
local look, right, spin = vector.create(0, 0, -1), vector.create(1, 0, 0), vector.create(0.5, -2, 0.25)
local place = vector.create(110, 6, 20)
local car = State.newCar(Field.BLUE)
Studs.readCar(pitch, car, {
	CFrame = { Position = place, LookVector = look, RightVector = right, UpVector = vector.create(0, 1, 0) },
	AssemblyLinearVelocity = look * 10,
	AssemblyAngularVelocity = spin,
})

assert(car.pos == vector.create(-280, -560, 28), `the position is {car.pos}`)
assert(Studs.toWorkspace(pitch, car.pos) == place, "toWorkspace must undo toField")
assert(car.vel == vector.create(0, 280, 0) and car.forward == vector.create(0, 1, 0), "blue attacks -Z")
assert(car.right == vector.cross(car.up, car.forward), "its right side must stay its right")
local noseMoves = Studs.toField(pitch, pitch.centre + vector.cross(spin, look)) / pitch.uuPerStud
assert(vector.cross(car.spin, car.forward) == noseMoves, "the spin must move the nose as it does in Roblox")

print("passed")
