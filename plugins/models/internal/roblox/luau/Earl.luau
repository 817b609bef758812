--!strict
--!native
--!optimize 2
-- The network of Necto and Nexto: Rolv-Arild's EARL, in which one query attends to a row for each entity.

local Dense = require("./Dense")
local EarlWeights = require("./EarlWeights")
local Kernel = require("./Kernel")
local Types = require("./Types")

local QUERY_SIZE, ROW_SIZE = 32, 24
local WIDTH: number, HEADS: number = EarlWeights.WIDTH, EarlWeights.HEADS
local VECTORS: number = Kernel.WIDE_VECTORS -- hold WIDTH numbers

local function newVectors(): { vector }
	return table.create(VECTORS, vector.zero)
end

-- The memory of a pass. One set serves every bot, because a pass never yields.
local x: { number }, hidden: { number }, pooled: { number } = {}, {}, {}
local entities: { { vector } } = {}
local scales: { number } = {} -- what is left of each entity's norm
local probes: { { vector } } = {} -- by head; an entity's score is its dot product with the probe
local shares: { { number } } = {} -- by head and entity: first the score, then the share of attention
for head = 1, HEADS do
	probes[head], shares[head] = newVectors(), {}
end
local sums, zeros = newVectors(), newVectors()

local function total(lanes: vector): number
	return lanes.x + lanes.y + lanes.z
end

--- Applies a ReLU in place, and returns the variance of the result.
local function rectify(entity: { vector }): number
	local zero: vector = vector.create(0, 0, 0)
	local sum: vector, squares: vector = zero, zero
	for i = 1, VECTORS do
		local lanes: vector = vector.max(entity[i], zero)
		entity[i] = lanes
		sum += lanes
		squares += lanes * lanes
	end
	return total(squares) / WIDTH - (total(sum) / WIDTH) ^ 2
end

local function embed(weights: EarlWeights.EarlWeights, input: { number }, count: number)
	local first, second = weights.entity[1], weights.entity[2]
	for i = 1, count do
		local entity = entities[i] or newVectors()
		Kernel.wide(sums, first.bias, first.columns, Dense.nonzero(input, QUERY_SIZE + (i - 1) * ROW_SIZE, ROW_SIZE))
		Kernel.wide(entity, second.bias, second.columns, Dense.positive(sums))
		local variance = rectify(entity)
		entities[i], scales[i] = entity, if weights.normed then Dense.inverseDeviation(variance) else 1
	end
end

local function score(count: number)
	local p: { vector }, q: { vector }, r: { vector }, s: { vector } = probes[1], probes[2], probes[3], probes[4]
	for i = 1, count do
		local entity: { vector }, scale: number = entities[i], scales[i]
		local a: vector, b: vector, c: vector, d: vector = vector.zero, vector.zero, vector.zero, vector.zero
		for j = 1, VECTORS do
			local lanes: vector = entity[j]
			a += lanes * p[j]
			b += lanes * q[j]
			c += lanes * r[j]
			d += lanes * s[j]
		end
		shares[1][i], shares[2][i] = total(a) * scale, total(b) * scale
		shares[3][i], shares[4][i] = total(c) * scale, total(d) * scale
	end
end

--- Turns one head's scores into the factor of each entity in its pool: their softmax, times the entity's scale.
local function share(scores: { number }, count: number)
	local best, sum = -math.huge, 0
	for i = 1, count do
		best = math.max(best, scores[i])
	end
	for i = 1, count do
		scores[i] = math.exp(scores[i] - best)
		sum += scores[i]
	end
	-- Smaller shares are lost in a float32 sum, and the smallest would be subnormal, which is slow.
	local least = sum * 1e-12
	for i = 1, count do
		scores[i] = if scores[i] < least then 0 else scores[i] / sum * scales[i]
	end
end

--- Leaves a layer's outputs for x, after its norm if the network has any, in `hidden`.
local function applyToX(layer: Dense.Layer, normed: boolean)
	table.move(x, 1, WIDTH, 1, hidden)
	if normed then
		Dense.normalise(hidden, WIDTH)
	end
	Dense.apply(layer, hidden, hidden)
end

local function addToX(layer: Dense.Layer)
	Dense.apply(layer, hidden, hidden)
	for i = 1, WIDTH do
		x[i] += hidden[i]
	end
end

local function runBlock(block: EarlWeights.Block, normed: boolean, count: number)
	local headWidth = EarlWeights.HEAD_WIDTH
	applyToX(block.query, normed)
	for head, keys in block.keys do
		Kernel.wide(probes[head], keys.bias, keys.columns, Dense.nonzero(hidden, (head - 1) * headWidth, headWidth))
	end
	score(count)
	for head, values in block.values do
		share(shares[head], count)
		Kernel.wide(sums, zeros, entities, Dense.nonzero(shares[head], 0, count))
		Dense.unpack(pooled, 0, sums, WIDTH)
		Dense.apply(values, pooled, hidden, (head - 1) * headWidth)
	end
	addToX(block.mix)

	applyToX(block.expand, normed)
	Dense.rectify(hidden, block.expand.outputs)
	addToX(block.condense)
end

local Earl = {}

--- Returns the network. Its input is a query of 32 numbers, then 24 for each entity.
function Earl.new(weights: EarlWeights.EarlWeights): Types.Network
	local logits: { number } = {}
	return function(input: { number }): { number }
		local count = (#input - QUERY_SIZE) // ROW_SIZE
		for i, layer in weights.query do
			Dense.apply(layer, if i == 1 then input else x, x)
			Dense.rectify(x, WIDTH)
		end
		embed(weights, input, count)
		for _, block in weights.blocks do
			runBlock(block, weights.normed, count)
		end
		Dense.rectify(x, WIDTH)
		for i, layer in weights.head do
			Dense.apply(layer, x, if i == #weights.head then logits else x)
		end
		return logits
	end
end

return Earl
