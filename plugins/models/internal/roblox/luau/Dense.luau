--!strict
--!native
--!optimize 2
-- Linear layers, stored by input, so that an input of zero costs nothing.

local Kernel = require("./Kernel")
local Weights = require("./Weights")

type Inputs = Kernel.Inputs

--- As many outputs as one kernel computes, three to a vector. Lanes past the layer's last output are zero.
export type Tile = { outputs: number, bias: { vector }, columns: { { vector } } }
export type Layer = { inputs: number, outputs: number, tiles: { Tile } }

local Dense = {}

local function newTile(matrix: Weights.Matrix, before: number, vectors: number): Tile
	local last = math.min(before + 3 * vectors, #matrix.bias)
	local function pack(read: (output: number, input: number) -> number, input: number): { vector }
		local packed = table.create(vectors, vector.zero)
		for output = before + 1, last, 3 do
			packed[(output - before + 2) // 3] = vector.create(
				read(output, input),
				if output + 1 <= last then read(output + 1, input) else 0,
				if output + 2 <= last then read(output + 2, input) else 0
			)
		end
		return packed
	end
	local columns: { { vector } } = table.create(matrix.inputs)
	for input = 1, matrix.inputs do
		columns[input] = pack(matrix.weight, input)
	end
	local bias = pack(function(output: number, _input: number): number
		return matrix.bias[output]
	end, 1)
	return { outputs = last - before, bias = bias, columns = columns }
end

--- Lays a matrix out for the kernels. It pauses after each tile.
function Dense.new(matrix: Weights.Matrix, pause: Weights.Pause): Layer
	local tiles, outputs, done = {}, #matrix.bias, 0
	while done < outputs do
		local narrow = outputs - done <= 2 * 3 * Kernel.NARROW_VECTORS -- two narrow tiles cost less than a wide one
		local tile = newTile(matrix, done, if narrow then Kernel.NARROW_VECTORS else Kernel.WIDE_VECTORS)
		table.insert(tiles, tile)
		done += tile.outputs
		pause()
	end
	return { inputs = matrix.inputs, outputs = outputs, tiles = tiles }
end

-- One list serves every layer, because nothing yields during a decision.
local listed: Inputs = { count = 0, indexes = {}, values = {} }

local function endList(count: number): Inputs
	while count % 4 ~= 0 do
		count += 1
		listed.indexes[count], listed.values[count] = 1, 0
	end
	listed.count = count
	return listed
end

--- Lists those that are not zero among `width` numbers, after the first `skip`. The next list replaces it.
function Dense.nonzero(numbers: { number }, skip: number, width: number): Inputs
	local indexes: { number }, values: { number } = listed.indexes, listed.values
	local count = 0
	for i = 1, width do
		local value: number = numbers[skip + i]
		if value ~= 0 then
			count += 1
			indexes[count], values[count] = i, value
		end
	end
	return endList(count)
end

--- Lists the lanes that a ReLU would leave. The next list replaces it.
function Dense.positive(vectors: { vector }): Inputs
	local indexes: { number }, values: { number } = listed.indexes, listed.values
	local count = 0
	for i = 1, #vectors do
		local lanes: vector = vectors[i]
		local x, y, z = lanes.x, lanes.y, lanes.z
		if x > 0 then
			count += 1
			indexes[count], values[count] = 3 * i - 2, x
		end
		if y > 0 then
			count += 1
			indexes[count], values[count] = 3 * i - 1, y
		end
		if z > 0 then
			count += 1
			indexes[count], values[count] = 3 * i, z
		end
	end
	return endList(count)
end

--- Copies the first `width` lanes into a list of numbers, after its first `skip`.
function Dense.unpack(numbers: { number }, skip: number, vectors: { vector }, width: number)
	for i = 1, width, 3 do
		local lanes: vector = vectors[(i + 2) // 3]
		numbers[skip + i] = lanes.x
		if i + 1 <= width then
			numbers[skip + i + 1] = lanes.y
		end
		if i + 2 <= width then
			numbers[skip + i + 2] = lanes.z
		end
	end
end

local sums: { vector } = table.create(Kernel.WIDE_VECTORS, vector.zero)

--- Writes the layer's outputs for `input` into `output`, after its first `skip` numbers. The two may be one list.
function Dense.apply(layer: Layer, input: { number }, output: { number }, skip: number?)
	local inputs, written = Dense.nonzero(input, 0, layer.inputs), skip or 0
	for _, tile in layer.tiles do
		local kernel = if #tile.bias == Kernel.WIDE_VECTORS then Kernel.wide else Kernel.narrow
		kernel(sums, tile.bias, tile.columns, inputs)
		Dense.unpack(output, written, sums, tile.outputs)
		written += tile.outputs
	end
end

--- Applies a ReLU to the first `width` numbers.
function Dense.rectify(numbers: { number }, width: number)
	for i = 1, width do
		numbers[i] = math.max(numbers[i], 0)
	end
end

--- Returns the factor by which PyTorch's layer norm scales numbers of this variance.
function Dense.inverseDeviation(variance: number): number
	return 1 / math.sqrt(variance + 1e-5)
end

--- Brings the first `width` numbers to a mean of 0 and a variance of 1, as a layer norm does.
function Dense.normalise(numbers: { number }, width: number)
	local mean, variance = 0, 0
	for i = 1, width do
		mean += numbers[i] / width
	end
	for i = 1, width do
		variance += (numbers[i] - mean) ^ 2 / width
	end
	local scale = Dense.inverseDeviation(variance)
	for i = 1, width do
		numbers[i] = (numbers[i] - mean) * scale
	end
end

return Dense
