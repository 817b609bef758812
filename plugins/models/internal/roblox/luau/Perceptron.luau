--!strict
--!native
--!optimize 2
-- The network of homegrown and of the MLPs: linear layers, each but the last with an activation and perhaps a norm.

local Dense = require("./Dense")
local Types = require("./Types")
local Weights = require("./Weights")

type Stage = { layer: Dense.Layer, norm: { gain: { number }, shift: { number } }? }

local Perceptron = {}

local activations: { [string]: (numbers: { number }, width: number) -> () } = {
	relu = Dense.rectify,
	["leaky-relu"] = function(numbers: { number }, width: number)
		for i = 1, width do
			numbers[i] = math.max(numbers[i], 0.01 * numbers[i])
		end
	end,
	tanh = function(numbers: { number }, width: number)
		for i = 1, width do
			numbers[i] = math.tanh(numbers[i])
		end
	end,
}

--- Returns one matrix with the outputs of both, which read the same inputs.
local function stack(top: Weights.Matrix, bottom: Weights.Matrix): Weights.Matrix
	local split = #top.bias
	return {
		inputs = top.inputs,
		bias = table.move(bottom.bias, 1, #bottom.bias, split + 1, table.clone(top.bias)),
		weight = function(output: number, input: number): number
			return if output <= split then top.weight(output, input) else bottom.weight(output - split, input)
		end,
	}
end

local function loadStage(tensors: Weights.Tensors, names: Types.LayerNames, pause: Weights.Pause): Stage
	local matrix = Weights.takeMatrix(tensors, `{names.linear}.`)
	if names.secondHead then
		matrix = stack(matrix, Weights.takeMatrix(tensors, `{names.secondHead}.`))
	end
	local stage: Stage = { layer = Dense.new(matrix, pause) }
	if names.norm then
		stage.norm = {
			gain = Weights.takeNumbers(tensors, `{names.norm}.weight`),
			shift = Weights.takeNumbers(tensors, `{names.norm}.bias`),
		}
	end
	return stage
end

--- Returns a function that standardises an observation as its trainer did, or leaves it as it is.
local function loadStatistics(tensors: Weights.Tensors): (input: { number }) -> { number }
	if not tensors["statistics.limit"] then
		return function(input: { number }): { number }
			return input
		end
	end
	local means = Weights.takeNumbers(tensors, "statistics.mean")
	local deviations = Weights.takeNumbers(tensors, "statistics.deviation")
	local limit = Weights.takeNumbers(tensors, "statistics.limit")[1]
	local standard = table.create(#means, 0)
	return function(input: { number }): { number }
		for i, mean in means do
			standard[i] = math.clamp((input[i] - mean) / deviations[i], -limit, limit)
		end
		return standard
	end
end

function Perceptron.load(tensors: Weights.Tensors, chain: Types.Chain, pause: Weights.Pause): Types.Network
	local standardise, activate = loadStatistics(tensors), activations[chain.activation]
	local stages: { Stage } = {}
	for i, names in chain.layers do
		stages[i] = loadStage(tensors, names, pause)
	end
	local last = assert(table.remove(stages), "the Model lists no layers").layer
	local hidden: { number }, logits: { number } = {}, {}

	return function(observation: { number }): { number }
		local input = standardise(observation)
		for _, stage in stages do
			local width, norm = stage.layer.outputs, stage.norm
			Dense.apply(stage.layer, input, hidden)
			if norm then
				Dense.normalise(hidden, width)
				for i = 1, width do
					hidden[i] = hidden[i] * norm.gain[i] + norm.shift[i]
				end
			end
			activate(hidden, width)
			input = hidden
		end
		Dense.apply(last, input, logits)
		return logits
	end
end

return Perceptron
