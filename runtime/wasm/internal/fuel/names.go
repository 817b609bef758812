package fuel

import "unicode/utf8"

const (
	namesSectionName        = "name"
	functionNamesSubsection = 1
)

// functionNames returns a custom section with only the functions' names, for stack traces,
// or nil if the section has none. Damaged names are left out, because the module runs without them.
func functionNames(custom []byte) []byte {
	r := &reader{rest: custom}
	if string(r.bytes()) != namesSectionName {
		return nil
	}
	for len(r.rest) > 0 {
		id, body := r.byte(), r.bytes()
		if id == functionNamesSubsection && validNames(body) {
			return appendSized(append(appendSized(nil, []byte(namesSectionName)), id), body)
		}
	}
	return nil
}

func validNames(names []byte) bool {
	r, valid := &reader{rest: names}, true
	r.each(func() {
		r.leb(4) // the function's index, which never needs a fifth byte
		name := r.bytes()
		valid = valid && utf8.Valid(name)
	})
	return valid && r.err == nil && len(r.rest) == 0
}
