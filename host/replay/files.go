package replay

import (
	"fmt"
	"path/filepath"
	"strings"
)

// Numbered returns the name of the n-th recording made under one name, from 1:
// match.dugout, match-2.dugout, and so on.
func Numbered(path string, n int) string {
	if n == 1 {
		return path
	}
	extension := filepath.Ext(path)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), n, extension)
}
