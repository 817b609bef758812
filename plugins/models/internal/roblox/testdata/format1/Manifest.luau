-- The chunks, decoded from base64 and joined, are one buffer of little-endian float32.
-- Offsets are in bytes, and the last index of a shape changes fastest.
return {
	format = 1,
	model = "mlp",
	authors = "\034 .. os.exit() .. \093\093 \092\010--",
	licence = "none",
	source = "0123456789ab",
	settings = "",
	sha256 = "2e747d9b630a861ac606a0bf18d630bf15a7cb1cda2f1e42ba822dc434299874",
	chunks = {
		{ name = "Chunk0001", bytes = 732, crc32 = 864146215 },
		{ name = "Chunk0002", bytes = 732, crc32 = 856372079 },
		{ name = "Chunk0003", bytes = 732, crc32 = 3470259579 },
		{ name = "Chunk0004", bytes = 204, crc32 = 2115282100 },
	},
	tensors = {
		{ name = "\034 .. os.exit() .. \093\093 \092\010--", offset = 0, shape = { 20, 30 } },
	},
}
