package shared

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/filestamp"
)

// ErrChanged is the cause when a file no longer holds the version that Versions found in it.
var ErrChanged = errors.New("the file changed while it was loading: try again")

// Stat checks that a plugin's file is an ordinary one of a size from 1 to maxBytes.
func Stat(path string, maxBytes int64) (os.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case os.IsNotExist(err):
		return nil, fmt.Errorf("there is no plugin %s: check the path, or build it first: %w", path, os.ErrNotExist)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file: give the path of a built plugin", path)
	case info.Size() == 0:
		return nil, fmt.Errorf("%s is empty: build it again", path)
	case info.Size() > maxBytes:
		return nil, fmt.Errorf("%s is larger than a plugin's limit of %d MiB", path, maxBytes>>20)
	}
	return info, nil
}

// Copy writes up to maxBytes of a file to out, and returns their brain.ContentHash.
func Copy(out io.Writer, path string, maxBytes int64) (version string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	_, err = io.Copy(io.MultiWriter(out, sum), io.LimitReader(file, maxBytes))
	return hex.EncodeToString(sum.Sum(nil))[:len(brain.ContentHash(nil))], err
}

// maxKnownFiles bounds the memory of Versions.
const maxKnownFiles = 1024

// Versions finds the versions of files. A file is read once for each change, however many seats ask. Its zero value is ready.
type Versions struct {
	mu    sync.Mutex
	known map[fileState]func() (string, error)
}

type fileState struct {
	path  string
	stamp filestamp.Stamp
}

// Of returns the brain.ContentHash of up to maxBytes of a file.
func (v *Versions) Of(path string, maxBytes int64) (string, error) {
	read := func() (string, error) { return Copy(io.Discard, path, maxBytes) }
	state := fileState{path, filestamp.Of(path)}
	if !state.stamp.Settled() {
		return read()
	}
	v.mu.Lock()
	if v.known == nil || len(v.known) > maxKnownFiles {
		v.known = map[fileState]func() (string, error){}
	}
	if v.known[state] == nil {
		v.known[state] = sync.OnceValues(read)
	}
	readOnce := v.known[state]
	v.mu.Unlock()

	version, err := readOnce()
	if err != nil || filestamp.Of(path) != state.stamp {
		v.mu.Lock()
		defer v.mu.Unlock()
		delete(v.known, state)
	}
	return version, err
}
