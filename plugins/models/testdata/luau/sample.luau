-- Compares how often Sample chooses each logit with the distribution that β stands for.
local Sample = require("./Sample")

math.randomseed(1)
local DRAWS = 10000
local logits = { 99, math.log(1), math.log(3), math.log(2) } -- the first is skipped
for beta, weights in
	{
		[1] = { 0, 1, 0 },
		[-1] = { 1, 0, 0 },
		[0] = { 1, 1, 1 },
		[0.5] = { 1, 3, 2 },
		[0.8] = { 1, 9, 4 },
		[-0.5] = { 6, 2, 3 },
	}
do
	local counts = { 0, 0, 0 }
	for _ = 1, DRAWS do
		counts[Sample.index(logits, 1, 3, beta, math.random)] += 1
	end
	for i, count in counts do
		local share = weights[i] / (weights[1] + weights[2] + weights[3])
		assert(math.abs(count / DRAWS - share) < 0.02, `beta {beta} chose {i} {count} times, for a share of {share}`)
	end
end

local variance = 0
for _ = 1, DRAWS do
	variance += (Sample.normal(0.3, 0.1, 0.5, math.random) - 0.3) ^ 2 / DRAWS
end
assert(math.abs(math.sqrt(variance) - 0.1) < 0.005, `a spread of {math.sqrt(variance)}`)

print("passed")
