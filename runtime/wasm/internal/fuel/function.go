package fuel

import "encoding/binary"

const (
	// stride is the most instructions that run, on any path, for one unit of fuel.
	stride = 64
	// bytesPerFuelShift charges a unit for each 64 bytes that a bulk operation covers.
	bytesPerFuelShift = 6

	maxLocals = 50_000
	// frameRoom is the least of StackRoom that a call takes.
	frameRoom = 64
)

// code is a function's body as it is written out.
type code struct {
	*module
	out []byte
	// unpaid is the most instructions since a charge on any path to here, and
	// labels the same for the jumps to each open block.
	unpaid int
	labels []int
}

func (c *code) emit(bytes ...byte) { c.out = append(c.out, bytes...) }

func (c *code) global(op byte, which uint32) {
	c.out = binary.AppendUvarint(append(c.out, op), uint64(c.globals+which))
}

func (c *code) number(value int64) { c.out = appendSigned(append(c.out, opI64Const), value) }

func (c *code) addTo(which uint32, amount int64) {
	c.global(opGlobalGet, which)
	c.number(amount)
	c.emit(opI64Add)
	c.global(opGlobalSet, which)
}

// ifNegative opens a block, which the caller ends.
func (c *code) ifNegative(which uint32) {
	c.global(opGlobalGet, which)
	c.number(0)
	c.emit(opI64LtS, opIf, emptyBlock)
}

func (c *code) refuelIfSpent() {
	c.ifNegative(sliceGlobal)
	c.out = append(binary.AppendUvarint(append(c.out, opCall), uint64(c.functions)), opEnd)
}

func (c *code) charge(fuel int64) {
	c.addTo(sliceGlobal, -fuel)
	c.refuelIfSpent()
	c.unpaid = 0
}

// chargeLength pays for the length on top of the stack, before it is used.
func (c *code) chargeLength(shift int64) {
	c.global(opGlobalSet, lengthGlobal)
	c.global(opGlobalGet, sliceGlobal)
	c.global(opGlobalGet, lengthGlobal)
	c.emit(opI64ExtendU)
	c.number(shift)
	c.emit(opI64ShrU, opI64Sub)
	c.global(opGlobalSet, sliceGlobal)
	c.charge(1)
	c.global(opGlobalGet, lengthGlobal)
}

// refuelFunction moves a slice out of the reserve, or traps. Growing the memory
// by nothing is the cheapest way out to Go, where the scheduler gets its turn.
func (m *module) refuelFunction() []byte {
	c := code{module: m, out: []byte{0}}
	c.global(opGlobalGet, reserveGlobal)
	c.global(opGlobalGet, sliceGlobal)
	c.emit(opI64Add)
	c.global(opGlobalSet, reserveGlobal)
	c.addTo(reserveGlobal, -SliceFuel)
	c.ifNegative(reserveGlobal)
	c.emit(opUnreachable, opEnd)
	c.number(SliceFuel)
	c.global(opGlobalSet, sliceGlobal)
	c.emit(opI32Const, 0, opMemoryGrow, 0, opDrop, opEnd)
	return c.out
}

func (m *module) instrumentFunction(section *reader) []byte {
	body := section.bytes()
	r := &reader{rest: body}
	var locals int64
	r.each(func() {
		locals += int64(r.u32())
		if locals > maxLocals {
			r.refuse("a function has more than %d locals", maxLocals)
		}
		r.byte()
	})
	c := code{module: m, out: make([]byte, 0, 2*len(body)), labels: []int{0}}
	c.emit(body[:len(body)-len(r.rest)]...)
	c.ifNegative(stackGlobal)
	c.emit(opUnreachable, opEnd)
	c.charge(1 + locals/stride)

	// A native frame holds the locals, and spills in proportion to the code.
	room := frameRoom + locals + int64(len(body)/32)
	for len(c.labels) > 0 && r.err == nil {
		c.instruction(r, room)
	}
	if len(r.rest) > 0 {
		r.fail(errTruncated)
	}
	if r.err != nil {
		section.fail(r.err)
	}
	return c.out
}

func (c *code) jump(r *reader, label uint32) {
	if uint64(label) >= uint64(len(c.labels)) {
		r.fail(errTruncated)
		return
	}
	target := &c.labels[len(c.labels)-1-int(label)]
	*target = max(*target, c.unpaid)
}

func (c *code) instruction(r *reader, room int64) {
	start := r.rest
	op := r.byte()
	if op != opEnd && op != opElse && op != opBlock { // these cost nothing to run
		if c.unpaid >= stride {
			c.charge(1)
		}
		c.unpaid++
	}
	var first uint32
	if op == opBrTable {
		r.each(func() { c.jump(r, r.u32()) })
		c.jump(r, r.u32())
	} else {
		first = c.operands(op, r)
	}
	written := start[:len(start)-len(r.rest)]

	switch {
	case op == opCall || op == opCallIndirect:
		c.addTo(stackGlobal, -room)
		c.emit(written...)
		c.addTo(stackGlobal, room)
		return
	case op == opMisc && (first == memoryInit || first == memoryCopy || first == memoryFill):
		c.chargeLength(bytesPerFuelShift)
	case op == opMisc && (first == tableInit || first == tableCopy || first == tableFill):
		c.chargeLength(bytesPerFuelShift - 3)
	case op == opMemoryGrow: // it leaves to Go
		c.charge(stride)
	}
	c.emit(written...)

	switch op {
	case opBlock:
		c.labels = append(c.labels, 0)
	case opIf:
		c.labels = append(c.labels, c.unpaid)
	case opLoop:
		c.labels = append(c.labels, 0)
		c.charge(1)
	case opElse, opEnd:
		c.jump(r, 0)
		if op == opEnd {
			c.unpaid, c.labels = c.labels[len(c.labels)-1], c.labels[:len(c.labels)-1]
		} else {
			c.unpaid = c.labels[len(c.labels)-1]
		}
	case opBr, opBrIf:
		c.jump(r, first)
	}
	if op == opBr || op == opBrTable || op == opReturn || op == opUnreachable {
		c.unpaid = 0 // nothing falls through
	}
}
