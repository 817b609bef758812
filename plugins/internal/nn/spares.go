package nn

import "sync"

// MaxBatch is the most passes that a network runs together. More gain nothing,
// and their working memory would push the weights out of the cache.
const MaxBatch = 18

// Spares lends working memory, the most recently used first. There are only ever
// as many as passes run at once, so they stay in cache however many seats there
// are. A sync.Pool would allocate again after each collection.
type Spares[T any] struct {
	New func() *T

	lock sync.Mutex
	free []*T
}

// Borrow returns memory that is the caller's until it calls Return.
func (s *Spares[T]) Borrow() *T {
	s.lock.Lock()
	defer s.lock.Unlock()
	last := len(s.free) - 1
	if last < 0 {
		return s.New()
	}
	spare := s.free[last]
	s.free = s.free[:last]
	return spare
}

// Return takes back what Borrow gave.
func (s *Spares[T]) Return(spare *T) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.free = append(s.free, spare)
}
