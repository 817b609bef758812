package tomlfile

import (
	"fmt"
	"regexp"
	"strings"
)

// The TOML library stores every key with its whole path, and the path of each table on the way to it.
// Its memory is therefore quadratic in a path's size. A path includes the tables and lists around the key.
const (
	maxPathParts = 16
	maxPathBytes = 256
)

// token matches a string, a comment, a bare word or one mark. A string need not be closed, so nothing is searched twice.
var token = regexp.MustCompile(`^(?:` + strings.Join([]string{
	`"""(?s:\\.|[^\\])*?(?:"{3,5}|\\?\z)`, `'''(?s:.)*?(?:'{3,5}|\z)`, `"(?:\\.|[^"\\\n])*"?`, `'[^'\n]*'?`, `#.*`, `[^\s"'#.,=\[\]{}]+`, `(?s:.)`,
}, "|") + `)`)

type pathSize struct{ parts, bytes int }

func (p pathSize) plus(other pathSize) pathSize {
	return pathSize{p.parts + other.parts, p.bytes + other.bytes}
}

// checkKeySizes measures every path before the library sees the file, and leaves all other mistakes to it.
func checkKeySizes(file, content string) error {
	var (
		scopes   = []pathSize{{}}     // the table of the last header, then each open list or inline table
		words    = pathSize{parts: 1} // what has been read since the last mark other than a dot
		value    pathSize             // the path that the next list or inline table goes under
		inValue  bool                 // this line has had its "="
		measured pathSize
	)
	for rest := content; rest != ""; {
		found, innermost := token.FindString(rest), len(scopes)-1
		switch found {
		case ".":
			words.parts++
		case "=":
			value, inValue = scopes[innermost].plus(words), true
			measured = value
		case "[", "{":
			if inValue {
				value.parts++
				scopes, measured = append(scopes, value), value
			}
		case "]", "}":
			if innermost > 0 {
				scopes, value = scopes[:innermost], scopes[innermost-1]
			} else if words.bytes > 0 {
				scopes[0], measured = words, words
			}
		case "\n":
			inValue = innermost > 0
		case " ", "\t":
		default:
			words.bytes += len(found)
		}
		if measured.parts > maxPathParts || measured.bytes > maxPathBytes {
			return fmt.Errorf("%s, line %d: a key, with the tables and lists around it, may have at most %d parts and %d bytes",
				file, 1+strings.Count(content[:len(content)-len(rest)], "\n"), maxPathParts, maxPathBytes)
		}
		if strings.Contains("=[]{},\n", found) {
			words = pathSize{parts: 1}
		}
		rest = rest[len(found):]
	}
	return nil
}
