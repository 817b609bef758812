package fuel

const (
	opUnreachable  = 0x00
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelectTyped  = 0x1c
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opI64LtS       = 0x53
	opI64Add       = 0x7c
	opI64Sub       = 0x7d
	opI64ShrU      = 0x88
	opI64ExtendU   = 0xad
	opRefNull      = 0xd0
	opRefFunc      = 0xd2
	opMisc         = 0xfc
	opVector       = 0xfd

	emptyBlock = 0x40
)

// After opMisc.
const (
	memoryInit = 8 + iota
	dataDrop
	memoryCopy
	memoryFill
	tableInit
	elementDrop
	tableCopy
	tableGrow
	tableSize
	tableFill
)

// operands reads what follows an opcode of WebAssembly 2.0, and returns the first number of it.
func (m *module) operands(op byte, r *reader) (first uint32) {
	switch {
	case op == opGlobalGet || op == opGlobalSet:
		if r.u32() >= m.globals { // it would reach the meter's own
			r.refuse("the module uses a global that it does not have")
		}
	case op == opBlock, op == opLoop, op == opIf, op == opBr, op == opBrIf, op == opCall, op >= 0x20 && op <= 0x26,
		op == 0x3f, op == opMemoryGrow, op == opI32Const, op == opRefNull, op == opRefFunc:
		return r.u32()
	case op == opCallIndirect, op >= 0x28 && op <= 0x3e:
		r.u32()
		r.u32()
	case op == opI64Const:
		r.leb(10)
	case op == opF32Const:
		r.take(4)
	case op == opF64Const:
		r.take(8)
	case op == opSelectTyped:
		r.bytes()
	case op == opMisc:
		return miscOperands(r)
	case op == opVector:
		vectorOperands(r)
	case op <= 0x01, op == opElse, op == opEnd, op == opReturn, op == opDrop, op == 0x1b, op >= 0x45 && op <= 0xc4, op == 0xd1:
	default:
		r.refuse("the module uses instruction %#x, from beyond WebAssembly 2.0: build it without threads, exceptions or tail calls", op)
	}
	return 0
}

func miscOperands(r *reader) uint32 {
	kind := r.u32()
	switch kind {
	case memoryInit, memoryCopy, tableInit, tableCopy:
		r.u32()
		r.u32()
	case dataDrop, memoryFill, elementDrop, tableSize, tableFill:
		r.u32()
	case tableGrow:
		r.refuse("the module grows a table, which would escape the memory cap")
	}
	return kind
}

func vectorOperands(r *reader) {
	kind := r.u32()
	if kind <= 11 || kind >= 84 && kind <= 93 { // loads and stores
		r.u32()
		r.u32()
	}
	switch {
	case kind == 12 || kind == 13: // a constant; a shuffle
		r.take(16)
	case kind >= 21 && kind <= 34, kind >= 84 && kind <= 91: // a lane
		r.byte()
	case kind > 255:
		r.refuse("the module uses relaxed SIMD, whose results differ between machines")
	}
}
