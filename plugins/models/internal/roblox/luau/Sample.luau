--!strict
--!native
--!optimize 2
-- Chooses among logits at a β, which sets how well a bot plays.

local Types = require("./Types")

local Sample = {}

local function sharpnessOf(beta: number): number
	return math.log((1 + beta) / (1 - beta), 3)
end

--- Chooses among `count` logits after the first `skip`, and returns 1 to `count`. β = 1 takes the largest and β = -1
--- the smallest, the first on a tie. β = 0 is uniform, and β = 0.5 is the plain softmax of training.
function Sample.index(logits: { number }, skip: number, count: number, beta: number, random: Types.Random): number
	local chosen = 1
	for i = 2, count do
		if (logits[skip + i] - logits[skip + chosen]) * beta > 0 then
			chosen = i
		end
	end
	if math.abs(beta) >= 1 then
		return chosen
	end
	-- Each index takes over the choice with the probability of its share in the weight so far.
	local sharpness, favourite, total = sharpnessOf(beta), logits[skip + chosen], 0
	for i = 1, count do
		local weight = math.exp(sharpness * (logits[skip + i] - favourite))
		total += weight
		if random() * total < weight then
			chosen = i
		end
	end
	return chosen
end

--- Chooses among the listed indexes, which count from after the first `skip` logits, and returns one of them.
function Sample.among(logits: { number }, skip: number, allowed: { number }, beta: number, random: Types.Random): number
	local theirs = table.create(#allowed, 0)
	for i, index in allowed do
		theirs[i] = logits[skip + index]
	end
	return allowed[Sample.index(theirs, 0, #theirs, beta, random)]
end

--- Reads three logits as -1, 0 or 1.
function Sample.axis(logits: { number }, skip: number, beta: number, random: Types.Random): number
	return Sample.index(logits, skip, 3, beta, random) - 2
end

--- Reads two logits as released or pressed.
function Sample.button(logits: { number }, skip: number, beta: number, random: Types.Random): boolean
	return Sample.index(logits, skip, 2, beta, random) == 2
end

--- Draws an axis from a normal distribution. β = 1 takes the mean, and a negative β mirrors it.
function Sample.normal(mean: number, spread: number, beta: number, random: Types.Random): number
	if beta == 0 then
		return 2 * random() - 1
	end
	local noise = math.sin(2 * math.pi * random()) * math.sqrt(-2 * math.log(1 - random())) -- Box and Muller
	return math.clamp(mean * math.sign(beta) + noise * spread / math.sqrt(sharpnessOf(math.abs(beta))), -1, 1)
end

return Sample
