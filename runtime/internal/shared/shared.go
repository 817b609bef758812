// Package shared keeps one copy of each version of a plugin, for as long as any handle to it is open.
package shared

import (
	"fmt"
	"io"
	"os"
	"sync"
)

// Set holds values by version. Its zero value is ready.
type Set[T io.Closer] struct {
	mu      sync.Mutex
	entries map[string]*entry[T]
}

type entry[T io.Closer] struct {
	value   T
	handles int
}

// Acquire returns the value of a version, making it if there is none. The last release closes it.
func (s *Set[T]) Acquire(version string, create func() (T, error)) (value T, release func() error, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.entries[version]
	if e == nil {
		if value, err = create(); err != nil {
			return value, nil, err
		}
		if e = (&entry[T]{value: value}); s.entries == nil {
			s.entries = map[string]*entry[T]{}
		}
		s.entries[version] = e
	}
	e.handles++
	return e.value, sync.OnceValue(func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		if e.handles--; e.handles > 0 {
			return nil
		}
		delete(s.entries, version)
		return e.value.Close()
	}), nil
}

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
