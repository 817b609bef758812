--!strict
--!native
--!optimize 2
-- The inner loops of every layer: sums = bias + each input's value times its column.
--
-- A vector is three float32 lanes, so one operation serves three outputs. The sums are locals, and so the loops are
-- written out. Indexes fall, so that one bounds check covers a whole column.
-- Keep every annotation: without them the results are the same, and native code is about twelve times slower.

--- The inputs that are not zero. The count is a multiple of four.
export type Inputs = { count: number, indexes: { number }, values: { number } }

local Kernel = {
	WIDE_VECTORS = 43,
	NARROW_VECTORS = 11,
}

--- Computes 129 outputs.
function Kernel.wide(sums: { vector }, bias: { vector }, columns: { { vector } }, inputs: Inputs)
	local s43: vector = bias[43]
	local s42: vector = bias[42]
	local s41: vector = bias[41]
	local s40: vector = bias[40]
	local s39: vector = bias[39]
	local s38: vector = bias[38]
	local s37: vector = bias[37]
	local s36: vector = bias[36]
	local s35: vector = bias[35]
	local s34: vector = bias[34]
	local s33: vector = bias[33]
	local s32: vector = bias[32]
	local s31: vector = bias[31]
	local s30: vector = bias[30]
	local s29: vector = bias[29]
	local s28: vector = bias[28]
	local s27: vector = bias[27]
	local s26: vector = bias[26]
	local s25: vector = bias[25]
	local s24: vector = bias[24]
	local s23: vector = bias[23]
	local s22: vector = bias[22]
	local s21: vector = bias[21]
	local s20: vector = bias[20]
	local s19: vector = bias[19]
	local s18: vector = bias[18]
	local s17: vector = bias[17]
	local s16: vector = bias[16]
	local s15: vector = bias[15]
	local s14: vector = bias[14]
	local s13: vector = bias[13]
	local s12: vector = bias[12]
	local s11: vector = bias[11]
	local s10: vector = bias[10]
	local s9: vector = bias[9]
	local s8: vector = bias[8]
	local s7: vector = bias[7]
	local s6: vector = bias[6]
	local s5: vector = bias[5]
	local s4: vector = bias[4]
	local s3: vector = bias[3]
	local s2: vector = bias[2]
	local s1: vector = bias[1]
	local indexes: { number } = inputs.indexes
	local values: { number } = inputs.values
	for i = 1, inputs.count, 4 do
		local w: { vector } = columns[indexes[i]]
		local x: { vector } = columns[indexes[i + 1]]
		local y: { vector } = columns[indexes[i + 2]]
		local z: { vector } = columns[indexes[i + 3]]
		local a: number = values[i]
		local b: number = values[i + 1]
		local c: number = values[i + 2]
		local d: number = values[i + 3]
		s43 += w[43] * a + x[43] * b + y[43] * c + z[43] * d
		s42 += w[42] * a + x[42] * b + y[42] * c + z[42] * d
		s41 += w[41] * a + x[41] * b + y[41] * c + z[41] * d
		s40 += w[40] * a + x[40] * b + y[40] * c + z[40] * d
		s39 += w[39] * a + x[39] * b + y[39] * c + z[39] * d
		s38 += w[38] * a + x[38] * b + y[38] * c + z[38] * d
		s37 += w[37] * a + x[37] * b + y[37] * c + z[37] * d
		s36 += w[36] * a + x[36] * b + y[36] * c + z[36] * d
		s35 += w[35] * a + x[35] * b + y[35] * c + z[35] * d
		s34 += w[34] * a + x[34] * b + y[34] * c + z[34] * d
		s33 += w[33] * a + x[33] * b + y[33] * c + z[33] * d
		s32 += w[32] * a + x[32] * b + y[32] * c + z[32] * d
		s31 += w[31] * a + x[31] * b + y[31] * c + z[31] * d
		s30 += w[30] * a + x[30] * b + y[30] * c + z[30] * d
		s29 += w[29] * a + x[29] * b + y[29] * c + z[29] * d
		s28 += w[28] * a + x[28] * b + y[28] * c + z[28] * d
		s27 += w[27] * a + x[27] * b + y[27] * c + z[27] * d
		s26 += w[26] * a + x[26] * b + y[26] * c + z[26] * d
		s25 += w[25] * a + x[25] * b + y[25] * c + z[25] * d
		s24 += w[24] * a + x[24] * b + y[24] * c + z[24] * d
		s23 += w[23] * a + x[23] * b + y[23] * c + z[23] * d
		s22 += w[22] * a + x[22] * b + y[22] * c + z[22] * d
		s21 += w[21] * a + x[21] * b + y[21] * c + z[21] * d
		s20 += w[20] * a + x[20] * b + y[20] * c + z[20] * d
		s19 += w[19] * a + x[19] * b + y[19] * c + z[19] * d
		s18 += w[18] * a + x[18] * b + y[18] * c + z[18] * d
		s17 += w[17] * a + x[17] * b + y[17] * c + z[17] * d
		s16 += w[16] * a + x[16] * b + y[16] * c + z[16] * d
		s15 += w[15] * a + x[15] * b + y[15] * c + z[15] * d
		s14 += w[14] * a + x[14] * b + y[14] * c + z[14] * d
		s13 += w[13] * a + x[13] * b + y[13] * c + z[13] * d
		s12 += w[12] * a + x[12] * b + y[12] * c + z[12] * d
		s11 += w[11] * a + x[11] * b + y[11] * c + z[11] * d
		s10 += w[10] * a + x[10] * b + y[10] * c + z[10] * d
		s9 += w[9] * a + x[9] * b + y[9] * c + z[9] * d
		s8 += w[8] * a + x[8] * b + y[8] * c + z[8] * d
		s7 += w[7] * a + x[7] * b + y[7] * c + z[7] * d
		s6 += w[6] * a + x[6] * b + y[6] * c + z[6] * d
		s5 += w[5] * a + x[5] * b + y[5] * c + z[5] * d
		s4 += w[4] * a + x[4] * b + y[4] * c + z[4] * d
		s3 += w[3] * a + x[3] * b + y[3] * c + z[3] * d
		s2 += w[2] * a + x[2] * b + y[2] * c + z[2] * d
		s1 += w[1] * a + x[1] * b + y[1] * c + z[1] * d
	end
	sums[43] = s43
	sums[42] = s42
	sums[41] = s41
	sums[40] = s40
	sums[39] = s39
	sums[38] = s38
	sums[37] = s37
	sums[36] = s36
	sums[35] = s35
	sums[34] = s34
	sums[33] = s33
	sums[32] = s32
	sums[31] = s31
	sums[30] = s30
	sums[29] = s29
	sums[28] = s28
	sums[27] = s27
	sums[26] = s26
	sums[25] = s25
	sums[24] = s24
	sums[23] = s23
	sums[22] = s22
	sums[21] = s21
	sums[20] = s20
	sums[19] = s19
	sums[18] = s18
	sums[17] = s17
	sums[16] = s16
	sums[15] = s15
	sums[14] = s14
	sums[13] = s13
	sums[12] = s12
	sums[11] = s11
	sums[10] = s10
	sums[9] = s9
	sums[8] = s8
	sums[7] = s7
	sums[6] = s6
	sums[5] = s5
	sums[4] = s4
	sums[3] = s3
	sums[2] = s2
	sums[1] = s1
end

--- Computes 33 outputs.
function Kernel.narrow(sums: { vector }, bias: { vector }, columns: { { vector } }, inputs: Inputs)
	local s11: vector = bias[11]
	local s10: vector = bias[10]
	local s9: vector = bias[9]
	local s8: vector = bias[8]
	local s7: vector = bias[7]
	local s6: vector = bias[6]
	local s5: vector = bias[5]
	local s4: vector = bias[4]
	local s3: vector = bias[3]
	local s2: vector = bias[2]
	local s1: vector = bias[1]
	local indexes: { number } = inputs.indexes
	local values: { number } = inputs.values
	for i = 1, inputs.count, 4 do
		local w: { vector } = columns[indexes[i]]
		local x: { vector } = columns[indexes[i + 1]]
		local y: { vector } = columns[indexes[i + 2]]
		local z: { vector } = columns[indexes[i + 3]]
		local a: number = values[i]
		local b: number = values[i + 1]
		local c: number = values[i + 2]
		local d: number = values[i + 3]
		s11 += w[11] * a + x[11] * b + y[11] * c + z[11] * d
		s10 += w[10] * a + x[10] * b + y[10] * c + z[10] * d
		s9 += w[9] * a + x[9] * b + y[9] * c + z[9] * d
		s8 += w[8] * a + x[8] * b + y[8] * c + z[8] * d
		s7 += w[7] * a + x[7] * b + y[7] * c + z[7] * d
		s6 += w[6] * a + x[6] * b + y[6] * c + z[6] * d
		s5 += w[5] * a + x[5] * b + y[5] * c + z[5] * d
		s4 += w[4] * a + x[4] * b + y[4] * c + z[4] * d
		s3 += w[3] * a + x[3] * b + y[3] * c + z[3] * d
		s2 += w[2] * a + x[2] * b + y[2] * c + z[2] * d
		s1 += w[1] * a + x[1] * b + y[1] * c + z[1] * d
	end
	sums[11] = s11
	sums[10] = s10
	sums[9] = s9
	sums[8] = s8
	sums[7] = s7
	sums[6] = s6
	sums[5] = s5
	sums[4] = s4
	sums[3] = s3
	sums[2] = s2
	sums[1] = s1
end

return Kernel
