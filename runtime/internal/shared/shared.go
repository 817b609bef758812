// Package shared keeps one copy of each version of a plugin, for as long as any handle to it is open.
package shared

import (
	"io"
	"sync"
)

// Set holds values by key. Making or closing one value holds up no other. Its zero value is ready.
type Set[T io.Closer] struct {
	mu      sync.Mutex
	entries map[string]*entry[T]
}

type entry[T io.Closer] struct {
	get     func() (T, error) // makes the value on its first call
	handles int
}

// Handle is one use of a value.
type Handle[T io.Closer] struct {
	Value T
	// Release gives up the handle. The last release closes the value.
	Release func() error
	// Retire makes later calls of Acquire create a new value.
	Retire func()
}

// Acquire returns a handle on the value of a key, making it if there is none.
// Callers that arrive while it is being made share the result, even an error.
func (s *Set[T]) Acquire(key string, create func() (T, error)) (Handle[T], error) {
	e := s.hold(key, create)
	retire := func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.remove(key, e)
	}
	value, err := e.get()
	if err != nil {
		retire()
		return Handle[T]{}, err
	}
	release := sync.OnceValue(func() error {
		last := s.drop(key, e)
		if !last {
			return nil
		}
		return value.Close()
	})
	return Handle[T]{Value: value, Release: release, Retire: retire}, nil
}

func (s *Set[T]) hold(key string, create func() (T, error)) *entry[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.entries == nil {
		s.entries = map[string]*entry[T]{}
	}
	if s.entries[key] == nil {
		s.entries[key] = &entry[T]{get: sync.OnceValues(create)}
	}
	s.entries[key].handles++
	return s.entries[key]
}

func (s *Set[T]) drop(key string, e *entry[T]) (last bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e.handles--
	if e.handles == 0 {
		s.remove(key, e)
	}
	return e.handles == 0
}

// remove leaves a newer entry with the same key alone.
func (s *Set[T]) remove(key string, e *entry[T]) {
	if s.entries[key] == e {
		delete(s.entries, key)
	}
}
