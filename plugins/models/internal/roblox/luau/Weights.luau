--!strict
--!native
--!optimize 2
-- Decodes the chunks into tensors, and checks them against the manifest.

local Manifest = require("./Manifest")

--- Float32 numbers. The last index of the shape changes fastest.
export type Tensor = { shape: { number }, data: buffer }
export type Tensors = { [string]: Tensor }
--- Called between slices of a long job, to yield. In Roblox, task.wait.
export type Pause = () -> ...unknown

local Weights = {}

local ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
local sextets: { number } = table.create(256, 0) -- by a character's code, plus 1
for i = 1, #ALPHABET do
	sextets[string.byte(ALPHABET, i) + 1] = i - 1
end

local crcSteps: { number } = table.create(256, 0)
for byte = 0, 255 do
	local crc = byte
	for _ = 1, 8 do
		crc = bit32.bxor(bit32.rshift(crc, 1), if bit32.btest(crc, 1) then 0xEDB88320 else 0)
	end
	crcSteps[byte + 1] = crc
end

local function decodeBase64(text: string): buffer
	local groups = #text // 4
	local bytes = buffer.create(3 * groups + 1) -- each group writes four bytes, of which the last is spare
	for group = 0, groups - 1 do
		local a, b, c, d = string.byte(text, 4 * group + 1, 4 * group + 4)
		local bits = sextets[a + 1] * 2 ^ 26
			+ sextets[b + 1] * 2 ^ 20
			+ sextets[c + 1] * 2 ^ 14
			+ sextets[d + 1] * 2 ^ 8
		buffer.writeu32(bytes, 3 * group, bit32.byteswap(bits))
	end
	return bytes
end

local function crc32(bytes: buffer, count: number): number
	local crc = 0xFFFFFFFF
	for i = 0, count - 1 do
		local step = bit32.band(bit32.bxor(crc, buffer.readu8(bytes, i)), 255)
		crc = bit32.bxor(crcSteps[step + 1], bit32.rshift(crc, 8))
	end
	return bit32.bnot(crc)
end

local function readChunk(chunk: { name: string, bytes: number, crc32: number }): buffer
	local found, text = pcall(function(): unknown
		return require(`./{chunk.name}`)
	end)
	if not found or type(text) ~= "string" then
		error(`{chunk.name} is missing or is not a chunk ({text}): export the model again`, 0)
	end
	local bytes = decodeBase64(text)
	if buffer.len(bytes) <= chunk.bytes or crc32(bytes, chunk.bytes) ~= chunk.crc32 then
		error(`{chunk.name} is damaged or out of order: its checksum is wrong. Export the model again`, 0)
	end
	return bytes
end

--- Returns every tensor by its name. It pauses after each chunk.
function Weights.load(pause: Pause): Tensors
	local tensors: Tensors = {}
	local chunks, bytes, used, size = 0, buffer.create(0), 0, 0
	for _, entry in Manifest.tensors do -- they follow one another, with no gaps
		local length = 4
		for _, extent in entry.shape do
			length *= extent
		end
		local data, filled = buffer.create(length), 0
		while filled < length do
			if used == size then
				chunks += 1
				local chunk = assert(Manifest.chunks[chunks], "the Manifest is damaged: it lists too few chunks")
				bytes, used, size = readChunk(chunk), 0, chunk.bytes
				pause()
			end
			local count = math.min(length - filled, size - used)
			buffer.copy(data, filled, bytes, used, count)
			filled += count
			used += count
		end
		tensors[entry.name] = { shape = entry.shape, data = data }
	end
	return tensors
end

--- Removes a tensor and returns it, so that its memory goes once a layer has been made of it.
function Weights.take(tensors: Tensors, name: string): Tensor
	local tensor = tensors[name] or error(`the Manifest has no tensor {name}: export the model again`, 0)
	tensors[name] = nil
	return tensor
end

--- Takes a tensor as a list.
function Weights.takeNumbers(tensors: Tensors, name: string): { number }
	local data = Weights.take(tensors, name).data
	local numbers = table.create(buffer.len(data) // 4, 0)
	for i = 1, #numbers do
		numbers[i] = buffer.readf32(data, 4 * (i - 1))
	end
	return numbers
end

--- A linear layer as it is stored: one row of weights for each number of its bias. Indexes count from 1.
export type Matrix = { inputs: number, bias: { number }, weight: (output: number, input: number) -> number }

--- Takes the tensors `{prefix}weight` and `{prefix}bias`.
function Weights.takeMatrix(tensors: Tensors, prefix: string): Matrix
	local tensor = Weights.take(tensors, `{prefix}weight`)
	local data: buffer, inputs: number = tensor.data, tensor.shape[2]
	return {
		inputs = inputs,
		bias = Weights.takeNumbers(tensors, `{prefix}bias`),
		weight = function(output: number, input: number): number
			return buffer.readf32(data, 4 * ((output - 1) * inputs + input - 1))
		end,
	}
end

return Weights
