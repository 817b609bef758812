--!strict
--!optimize 2
-- Loads the exported model. One brain serves any number of bots and matches.

local Earl = require("./Earl")
local EarlPlayer = require("./EarlPlayer")
local EarlWeights = require("./EarlWeights")
local HomegrownPlayer = require("./HomegrownPlayer")
local MlpPlayer = require("./MlpPlayer")
local Model = require("./Model")
local Perceptron = require("./Perceptron")
local Types = require("./Types")
local Weights = require("./Weights")

export type Brain = {
	model: Types.Model,
	network: Types.Network,
	newPlayer: () -> Types.Player,
}

local function newPlayer(): Types.Player
	if Model.player == "necto" then
		return EarlPlayer.necto()
	elseif Model.player == "nexto" then
		return EarlPlayer.nexto(assert(Model.actions, "the Model has no actions"))
	elseif Model.player == "homegrown" then
		return HomegrownPlayer.new(Model.abilities or {})
	end
	return MlpPlayer.new(assert(Model.mlp, "the Model has no settings"), Model.actions or {})
end

local Brain = {}

--- Decodes and checks the weights. It calls `pause` often, because Roblox ends a script that does not yield.
function Brain.load(pause: Weights.Pause): Brain
	assert(type(pause) == "function", "Brain.load needs a function that yields, such as task.wait")
	local tensors, chain = Weights.load(pause), Model.chain
	local network = if chain
		then Perceptron.load(tensors, chain, pause)
		else Earl.new(EarlWeights.load(tensors, Model.actions, pause))
	return { model = Model, network = network, newPlayer = newPlayer }
end

return Brain
