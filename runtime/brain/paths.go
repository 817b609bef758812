package brain

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

// A spec has two places for a path: its name and its option weights. Either may be in double
// quotes, and then neither a comma nor a :key= inside it has any meaning.

// quotedPath matches from the start of a path.
var quotedPath = regexp.MustCompile(`^\s*"([^"]*)"\s*`)

// separator matches what ends an unquoted part of a list of specs.
var separator = regexp.MustCompile(`,|` + optionStart.String())

// maxSeparatorsInPath bounds the paths that SplitSpecs tries.
const maxSeparatorsInPath = 16

// cutPath returns the path at the start of written, and the rest, which is "" or starts with an option.
func cutPath(written string) (path, rest string) {
	if quoted := quotedPath.FindStringSubmatch(written); quoted != nil {
		between, after := cutValue(written[len(quoted[0]):])
		if between == "" {
			return quoted[1], after
		}
	}
	return cutValue(written)
}

// cutValue returns what comes before the next option, and the rest.
func cutValue(written string) (value, rest string) {
	if next := optionStart.FindStringIndex(written); next != nil {
		written, rest = written[:next[0]], written[next[0]:]
	}
	return strings.TrimSpace(written), rest
}

// writePath quotes a path that would otherwise be read back as something else.
func writePath(path string) string {
	if optionStart.MatchString(path) {
		return `"` + path + `"`
	}
	return path
}

// SplitSpecs divides a list at its commas, for ParseSpec. A comma or a :key= belongs to a path if the path is
// in double quotes, or if such a file exists. It looks at the disk, so it is not for text from the network.
func SplitSpecs(list string) (specs []string) {
	spec, isPath := "", true
	for {
		part, length := nextPart(list, isPath)
		spec, list = spec+part, list[length:]
		next := separator.FindStringSubmatch(list)
		switch {
		case next == nil:
			return append(specs, spec+list)
		case next[0] == ",":
			specs, spec, isPath = append(specs, spec), "", true
		default:
			spec, isPath = spec+next[0], strings.EqualFold(next[1], "weights")
		}
		list = list[len(next[0]):]
	}
}

// nextPart returns the name or value at the start of a list, quoted if need be, and how much of the list it takes.
func nextPart(list string, isPath bool) (part string, length int) {
	start := 0
	if isPath {
		start = len(quotedPath.FindString(list))
	}
	var ends []int
	for _, found := range separator.FindAllStringIndex(list[start:], maxSeparatorsInPath) {
		ends = append(ends, start+found[0])
	}
	ends = append(ends, len(list))
	if isPath && start == 0 {
		for _, end := range slices.Backward(ends[1:]) {
			path := strings.TrimSpace(list[:end])
			if _, err := os.Stat(path); err == nil {
				return writePath(path), end
			}
		}
	}
	return list[:ends[0]], ends[0]
}
