// Package fuel rewrites a WebAssembly module so that it counts its own work.
//
// The module then traps at the same instruction on every machine when its fuel
// or its call depth is spent, and leaves to Go often enough that it never holds
// up the garbage collector. Everything added goes at the end of its index space,
// so nothing is renumbered.
package fuel

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// The globals that an instrumented module exports, all of type i64.
const (
	// Reserve is the fuel left. It is negative once it has run out.
	Reserve = "dugout:reserve"
	// Slice is the fuel that may be spent before Reserve is next consulted.
	Slice = "dugout:slice"
	// Stack is the room left for calls. It is negative after an overflow.
	Stack = "dugout:stack"
)

const (
	// SliceFuel takes about a tenth of a millisecond to burn.
	SliceFuel = 20_000
	// StackRoom holds about 4,000 small frames.
	StackRoom = 1 << 18

	maxTableEntries = 1 << 20
)

const (
	customSection = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	startSection
	elementSection
	codeSection
	dataSection
	dataCountSection
)

var (
	header       = []byte("\x00asm\x01\x00\x00\x00")
	sectionOrder = []byte{
		typeSection, importSection, functionSection, tableSection, memorySection, globalSection,
		exportSection, startSection, elementSection, dataCountSection, codeSection, dataSection,
	}
)

// module is what the rewrite needs to know. Each count is also the index of what is added.
type module struct {
	sections                  [dataCountSection + 1][]byte
	types, functions, globals uint32
	names                     []byte // the custom section that names the functions
}

// The added globals, after the module's own.
const (
	sliceGlobal = iota
	reserveGlobal
	stackGlobal
	lengthGlobal // holds a bulk operation's length while it is charged
)

// Instrument returns the module with fuel counting added. Its start function may burn startFuel.
func Instrument(binaryModule []byte, startFuel int64) ([]byte, error) {
	m, err := split(binaryModule)
	if err != nil {
		return nil, err
	}
	for _, id := range sectionOrder {
		if m.sections[id] == nil {
			continue
		}
		r := &reader{rest: m.sections[id]}
		m.read(id, r)
		if len(r.rest) > 0 {
			r.fail(errTruncated)
		}
		if r.err != nil {
			return nil, r.err
		}
	}
	if m.sections[codeSection] == nil {
		return nil, errTruncated
	}
	if len(m.sections[memorySection]) < 2 {
		return nil, errors.New(`the module has no memory: it must define one and export it as "memory"`)
	}
	m.addCounters(startFuel)
	out := bytes.Clone(header)
	for _, id := range sectionOrder {
		if body := m.sections[id]; body != nil {
			out = appendSized(append(out, id), body)
		}
	}
	if m.names != nil {
		out = appendSized(append(out, customSection), m.names)
	}
	return out, nil
}

func appendSized(out, body []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(body))), body...)
}

// split keeps only the functions' names from the custom sections. The rest would no longer be true.
func split(binaryModule []byte) (*module, error) {
	if !bytes.HasPrefix(binaryModule, header) {
		if bytes.HasPrefix(binaryModule, header[:4]) && len(binaryModule) >= len(header) {
			return nil, errors.New("the file is a WebAssembly component or a newer binary format: build a core module for wasip1")
		}
		return nil, errors.New("the file is not a WebAssembly module: build one with GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared")
	}
	m, r := &module{}, &reader{rest: binaryModule[len(header):]}
	for len(r.rest) > 0 {
		id, body := r.byte(), r.bytes()
		switch {
		case id == customSection:
			if m.names == nil {
				m.names = functionNames(body)
			}
		case id > dataCountSection:
			r.refuse("the module has a section of kind %d, from beyond WebAssembly 2.0: build it without exceptions or threads", id)
		case m.sections[id] != nil:
			r.fail(errTruncated)
		default:
			m.sections[id] = body
		}
	}
	return m, r.err
}

// read walks a whole section, so that every length in it is known to be true.
func (m *module) read(id byte, r *reader) {
	index := func() { r.u32() }
	switch id {
	case typeSection:
		m.types = r.each(func() {
			form := r.byte()
			if form != 0x60 {
				r.refuse("the module uses garbage-collected types, from beyond WebAssembly 2.0")
			}
			r.bytes()
			r.bytes()
		})
	case importSection:
		m.functions += r.each(func() {
			from, name, kind := r.bytes(), r.bytes(), r.byte()
			if kind != 0 {
				r.refuse("the module imports %.40q from %.40q, which is not a function: it must define its own memory, tables and globals", name, from)
			}
			r.u32()
		})
	case functionSection:
		m.functions += r.each(index)
	case tableSection:
		var entries uint64
		r.each(func() {
			r.byte()
			entries += uint64(limits(r))
			if entries > maxTableEntries {
				r.refuse("the module's tables have more than %d entries", maxTableEntries)
			}
		})
	case memorySection:
		r.each(func() { limits(r) })
	case globalSection:
		m.globals = r.each(func() {
			r.take(2)
			m.constant(r)
		})
	case exportSection:
		r.each(func() {
			r.bytes()
			r.byte()
			r.u32()
		})
	case elementSection:
		r.each(func() { m.element(r) })
	case dataSection:
		r.each(func() {
			mode := r.u32()
			if mode == 2 {
				r.u32()
			}
			if mode != 1 {
				m.constant(r)
			}
			r.bytes()
		})
	case codeSection:
		var bodies []byte
		count := r.each(func() { bodies = appendSized(bodies, m.instrumentFunction(r)) })
		m.sections[id] = append(binary.AppendUvarint(nil, uint64(count)), bodies...)
	default:
		index()
	}
}

func limits(r *reader) (least uint32) {
	bounded, least := r.byte(), r.u32()
	if bounded > 1 {
		r.refuse("the module has a shared or 64-bit memory: build it without threads, for wasm32")
	} else if bounded == 1 {
		r.u32()
	}
	return least
}

func (m *module) element(r *reader) {
	const passive, explicit, expressions = 1, 2, 4
	mode := r.u32()
	if mode&(passive|explicit) == explicit {
		r.u32()
	}
	if mode&passive == 0 {
		m.constant(r)
	}
	if mode&(passive|explicit) != 0 {
		r.byte()
	}
	r.each(func() {
		if mode&expressions != 0 {
			m.constant(r)
		} else {
			r.u32()
		}
	})
}

func (m *module) constant(r *reader) {
	for op := r.byte(); op != opEnd && r.err == nil; op = r.byte() {
		m.operands(op, r)
	}
}

// add appends entries to a section's vector.
func (m *module) add(id byte, entries ...[]byte) {
	r := &reader{rest: m.sections[id]}
	count := r.u32() // 0 for a section that is absent
	section := append(binary.AppendUvarint(nil, uint64(count)+uint64(len(entries))), r.rest...)
	m.sections[id] = append(section, bytes.Join(entries, nil)...)
}

func (m *module) addCounters(startFuel int64) {
	const i32, i64, mutable, globalExport = 0x7f, 0x7e, 1, 3
	global := func(value int64) []byte { return append(appendSigned([]byte{i64, mutable, opI64Const}, value), opEnd) }
	export := func(name string, which uint32) []byte {
		return binary.AppendUvarint(append(appendSized(nil, []byte(name)), globalExport), uint64(m.globals+which))
	}
	m.add(typeSection, []byte{0x60, 0, 0})
	m.add(functionSection, binary.AppendUvarint(nil, uint64(m.types)))
	m.add(globalSection, global(SliceFuel), global(startFuel), global(StackRoom), []byte{i32, mutable, opI32Const, 0, opEnd})
	m.add(exportSection, export(Slice, sliceGlobal), export(Reserve, reserveGlobal), export(Stack, stackGlobal))
	m.add(codeSection, appendSized(nil, m.refuelFunction()))
}
