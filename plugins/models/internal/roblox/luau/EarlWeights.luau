--!strict
--!native
--!optimize 2
-- Lays out the weights of Necto and Nexto for Earl. Every rearrangement here is exact.

local Controls = require("./Controls")
local Dense = require("./Dense")
local Numbers = require("./Numbers")
local Weights = require("./Weights")

type Matrix = Weights.Matrix

local WIDTH, HEADS = 128, 4
local HEAD_WIDTH = WIDTH // HEADS

--- There is one query, so keys and values are never formed: `keys` takes the query back to the entities' space, and
--- `values` is applied after pooling. Each has an entry for every head.
export type Block = {
	query: Dense.Layer,
	keys: { Dense.Tile },
	values: { Dense.Layer },
	mix: Dense.Layer,
	expand: Dense.Layer,
	condense: Dense.Layer,
}

export type EarlWeights = {
	normed: boolean,
	query: { Dense.Layer }, -- each is followed by a ReLU
	entity: { Dense.Tile }, -- the same
	blocks: { Block },
	head: { Dense.Layer },
}

local EarlWeights = { WIDTH = WIDTH, HEADS = HEADS, HEAD_WIDTH = HEAD_WIDTH }

local function rows(matrix: Matrix, skip: number, count: number): Matrix
	local weight = matrix.weight
	return {
		inputs = matrix.inputs,
		bias = table.move(matrix.bias, skip + 1, skip + count, 1, {}),
		weight = function(output: number, input: number): number
			return weight(skip + output, input)
		end,
	}
end

--- Folds a layer norm, if there is one, into the matrix that follows it. Centring each row removes the input's mean,
--- so all that is left of the norm is to divide by the input's deviation.
local function afterNorm(tensors: Weights.Tensors, norm: string, matrix: Matrix): Matrix
	if not tensors[`{norm}.weight`] then
		return matrix
	end
	local gain, shift = Weights.takeNumbers(tensors, `{norm}.weight`), Weights.takeNumbers(tensors, `{norm}.bias`)
	local weight, bias, means = matrix.weight, table.clone(matrix.bias), table.create(#matrix.bias, 0)
	for output = 1, #bias do
		for input = 1, WIDTH do
			local stored = weight(output, input)
			bias[output] += stored * shift[input]
			means[output] += stored * gain[input] / WIDTH
		end
	end
	return {
		inputs = WIDTH,
		bias = bias,
		weight = function(output: number, input: number): number
			return weight(output, input) * gain[input] - means[output]
		end,
	}
end

--- Transposes one head's keys, and scales them as attention does. Their bias would cancel in the softmax.
local function backThrough(keys: Matrix): Matrix
	return {
		inputs = HEAD_WIDTH,
		bias = table.create(WIDTH, 0),
		weight = function(output: number, input: number): number
			return keys.weight(input, output) / math.sqrt(HEAD_WIDTH)
		end,
	}
end

local function loadBlock(tensors: Weights.Tensors, name: string, pause: Weights.Pause): Block
	local projection = Weights.takeMatrix(tensors, `{name}.attention.in_proj_`)
	local keysAndValues = afterNorm(tensors, `{name}.norm2`, rows(projection, WIDTH, 2 * WIDTH))
	local keys, values = {}, {}
	for head = 1, HEADS do
		local skip = (head - 1) * HEAD_WIDTH
		keys[head] = Dense.new(backThrough(rows(keysAndValues, skip, HEAD_WIDTH)), pause).tiles[1]
		values[head] = Dense.new(rows(keysAndValues, WIDTH + skip, HEAD_WIDTH), pause)
	end
	return {
		query = Dense.new(afterNorm(tensors, `{name}.norm1`, rows(projection, 0, WIDTH)), pause),
		keys = keys,
		values = values,
		mix = Dense.new(Weights.takeMatrix(tensors, `{name}.attention.out_proj.`), pause),
		expand = Dense.new(afterNorm(tensors, `{name}.norm3`, Weights.takeMatrix(tensors, `{name}.linear1.`)), pause),
		condense = Dense.new(Weights.takeMatrix(tensors, `{name}.linear2.`), pause),
	}
end

--- Nexto embeds each action with a network of its own. The actions never change, so the result is one more matrix.
local function embedActions(actions: { Controls.Controls }, layers: { Dense.Layer }): Matrix
	local embeddings: { { number } } = {}
	for i, action in actions do
		local numbers: { number } = {}
		Numbers.putControls(numbers, action)
		for _, layer in layers do
			Dense.apply(layer, numbers, numbers)
			Dense.rectify(numbers, layer.outputs)
		end
		embeddings[i] = numbers
	end
	return {
		inputs = layers[#layers].outputs,
		bias = table.create(#actions, 0),
		weight = function(output: number, input: number): number
			return embeddings[output][input]
		end,
	}
end

--- `actions` is Nexto's table, and nil for Necto.
function EarlWeights.load(tensors: Weights.Tensors, actions: { Controls.Controls }?, pause: Weights.Pause): EarlWeights
	local function layer(name: string): Dense.Layer
		return Dense.new(Weights.takeMatrix(tensors, `net.{name}.`), pause)
	end
	local weights: EarlWeights = {
		normed = actions ~= nil,
		query = { layer("earl.query_preprocess.0"), layer("earl.query_preprocess.2") },
		entity = { layer("earl.key_value_preprocess.0").tiles[1], layer("earl.key_value_preprocess.2").tiles[1] },
		blocks = { loadBlock(tensors, "net.earl.blocks.0", pause) },
		head = {},
	}
	if actions then
		table.insert(weights.blocks, loadBlock(tensors, "net.earl.blocks.1", pause))
		local embedded = embedActions(actions, { layer("output.net.0"), layer("output.net.2"), layer("output.net.4") })
		weights.head = { layer("output.emb_convertor"), Dense.new(embedded, pause) }
	else
		weights.head = { layer("output.linear") }
	end
	return weights
end

return EarlWeights
