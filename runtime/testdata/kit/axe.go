package kit

import (
	"os"
	"path/filepath"
	"testing"
)

// Axe returns the source of axe-core, for a browser test to run in its page, or skips the test.
func Axe(t testing.TB) string {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(Root(), ".ci", "web", "node_modules", "axe-core", "axe.min.js"))
	if err != nil {
		t.Skip("needs axe-core: npm ci --prefix .ci/web")
	}
	return string(source)
}
