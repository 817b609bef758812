package fuel_test

import (
	"encoding/binary"
	"slices"

	"github.com/dugout-bots/dugout/runtime/game"
)

// The bytes of WebAssembly that random programs are made of.
const (
	block, loop, ifThen, orElse, end       = 0x02, 0x03, 0x04, 0x05, 0x0b
	branchIf, branchTable, leave, call     = 0x0d, 0x0e, 0x0f, 0x10
	localGet, localSet, localTee           = 0x20, 0x21, 0x22
	globalGet, globalSet                   = 0x23, 0x24
	load, store, memoryGrow, constant      = 0x28, 0x36, 0x40, 0x41
	lessThan, add, subtract, multiply, and = 0x49, 0x6a, 0x6b, 0x6c, 0x71
	xor, bulk, memoryCopy, memoryFill      = 0x73, 0xfc, 0x0a, 0x0b
	i32, noResult, functionType            = 0x7f, 0x40, 0x60
)

const (
	programFunctions = 3
	maxNesting       = 4
	variables        = 3 // the argument and two locals; each level of nesting then has a loop counter
)

// generator writes valid code with every kind of instruction that fuel counting treats specially.
type generator struct {
	rand     game.Rand
	function int
}

// randomProgram returns a module that exports run(i32) i32. A few of them never end.
func randomProgram(seed game.Rand) []byte {
	sized := func(content ...byte) []byte {
		return append(binary.AppendUvarint(nil, uint64(len(content))), content...)
	}
	section := func(id byte, content ...byte) []byte { return append([]byte{id}, sized(content...)...) }
	g, bodies := &generator{rand: seed}, []byte{programFunctions}
	for g.function = range programFunctions {
		locals := []byte{1, variables + maxNesting, i32}
		bodies = append(bodies, sized(slices.Concat(locals, g.statements(0), g.value(3), []byte{globalGet, 0, add, end})...)...)
	}
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00"),
		section(1, 1, functionType, 1, i32, 1, i32), section(3, programFunctions, 0, 0, 0), section(5, 1, 0, 1),
		section(6, 1, i32, 1, constant, 7, end), section(7, 1, 3, 'r', 'u', 'n', 0, 0), section(10, bodies...))
}

func (g *generator) below(limit int) byte { return byte(g.rand.IntN(limit)) }

// small returns code for a value of at most mask, which is below 64.
func (g *generator) small(mask byte) []byte { return append(g.value(1), constant, mask, and) }

func (g *generator) value(depth int) []byte {
	kind := g.below(3)
	if depth > 0 {
		kind = g.below(12)
	}
	switch {
	case kind == 0:
		return []byte{constant, g.below(64)}
	case kind == 1:
		return []byte{localGet, g.below(variables)}
	case kind == 2:
		return []byte{globalGet, 0}
	case kind == 3:
		return append(g.value(0), constant, 63, and, load, 0, 0)
	case kind == 4 && g.function < programFunctions-1:
		return append(g.value(depth-1), call, byte(g.function+1))
	}
	return slices.Concat(g.value(depth-1), g.value(depth-1), []byte{[]byte{add, subtract, multiply, xor}[g.below(4)]})
}

// statements returns code inside the given number of blocks.
func (g *generator) statements(nesting byte) (code []byte) {
	for range 1 + g.below(5) {
		code = append(code, g.statement(nesting)...)
	}
	return code
}

func (g *generator) statement(nesting byte) []byte {
	kinds := 10
	if nesting == maxNesting {
		kinds = 6
	}
	switch g.below(kinds) {
	case 0:
		return append(g.value(4), localSet, g.below(variables))
	case 1:
		return append(g.value(2), globalSet, 0)
	case 2:
		return slices.Concat(g.small(63), g.value(2), []byte{store, 0, 0})
	case 3:
		return slices.Concat(g.small(63), g.value(1), g.small(63), []byte{bulk, memoryFill, 0})
	case 4:
		return slices.Concat(g.small(63), g.small(63), g.small(63), []byte{bulk, memoryCopy, 0, 0})
	case 5:
		return g.rareStatement()
	case 6:
		return slices.Concat(g.small(1), []byte{ifThen, noResult}, g.statements(nesting+1), []byte{orElse}, g.statements(nesting+1), []byte{end})
	case 7:
		return slices.Concat([]byte{block, noResult}, g.statements(nesting+1), g.small(1), []byte{branchIf, 0}, g.statements(nesting+1), []byte{end})
	case 8:
		return slices.Concat([]byte{block, noResult, block, noResult}, g.small(3), []byte{branchTable, 2, 0, 1, 0, end}, g.statements(nesting+1), []byte{end})
	}
	counter := variables + nesting
	again := []byte{localGet, counter, constant, 1, add, localTee, counter, constant, g.below(12), lessThan, branchIf, 0, end}
	return slices.Concat([]byte{constant, 0, localSet, counter, loop, noResult}, g.statements(nesting+1), again)
}

func (g *generator) rareStatement() []byte {
	switch g.below(100) {
	case 0: // a loop without end
		return []byte{loop, noResult, constant, 1, branchIf, 0, end}
	case 1: // recursion
		return []byte{constant, 1, call, byte(g.function), globalSet, 0}
	case 2, 3: // an address that may lie outside the memory
		return append(g.value(3), load, 0, 0, globalSet, 0)
	case 4, 5, 6, 7, 8, 9:
		return append(g.value(1), leave)
	}
	return append(g.small(1), memoryGrow, 0, globalSet, 0)
}
