//go:build purego || !(amd64 || arm64)

package nn

const assemblyName, hasAssembly = "", false

var compact, accumulate, fourDots, moments, exp = compactGo, accumulateGo, fourDotsGo, momentsGo, expGo
