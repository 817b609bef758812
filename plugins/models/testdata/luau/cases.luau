-- Runs the export's self-test, and then the cases in Data.
local Brain = require("./Brain")
local Data = require("./Data")
local Manifest = require("./Manifest")
local SelfTest = require("./SelfTest")

local loading = coroutine.wrap(Brain.load)
local brain, pauses = loading(coroutine.yield), 0
while not brain do
	brain, pauses = loading(), pauses + 1
end
assert(pauses > #Manifest.chunks, "the loader must yield after each chunk, and while it builds layers")

print(`{SelfTest.run(brain)} of its own and {SelfTest.run(brain, Data)} more`)
