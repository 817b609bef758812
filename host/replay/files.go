package replay

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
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

// Shelf makes numbered files, and never writes over one. It is safe for concurrent use.
type Shelf struct {
	Path string
	// Drawings asks those who record here to include what the bots draw.
	Drawings bool
	last     atomic.Int64
}

// Create returns the next file whose name is free.
func (s *Shelf) Create() (*os.File, error) {
	for {
		file, err := os.OpenFile(Numbered(s.Path, int(s.last.Add(1))), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}
