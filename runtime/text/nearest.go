// Package text reads what people write: files however they were saved, and
// names however they were misspelt.
package text

import (
	"fmt"
	"strings"
)

// maxEchoRunes bounds how much of a wrong name is compared and repeated.
const maxEchoRunes = 80

// Unknown returns the error for a name that is not among the valid ones,
// offering the nearest. kind says what was being named, such as "brain".
func Unknown(kind, name string, valid []string) error {
	runes := []rune(name)
	name = string(runes[:min(len(runes), maxEchoRunes)])
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q", kind, name)
	}
	nearest, least := "", 0
	for i, candidate := range valid {
		distance := editDistance([]rune(strings.ToLower(name)), []rune(strings.ToLower(candidate)))
		if i == 0 || distance < least {
			nearest, least = candidate, distance
		}
	}
	return fmt.Errorf("unknown %s %q: did you mean %q? (valid: %s)", kind, name, nearest, strings.Join(valid, ", "))
}

// editDistance is Levenshtein's.
func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
