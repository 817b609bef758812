package models

import (
	"maps"
	"slices"
	"sync"
	"weak"

	"golang.org/x/sync/singleflight"
)

// Weights that no seat is using are kept for the next match, up to these limits.
const maxIdleNetworks, maxIdleBytes = 8, 64 << 20

// cache shares loaded weights. It finds them for as long as any network refers
// to them, and itself keeps only the last few alive.
type cache struct {
	loading singleflight.Group

	mu     sync.Mutex // never held while a file is touched
	byKey  map[string]weak.Pointer[loaded]
	recent []*loaded // the newest last
}

// get returns the weights under a key, and loads them if there are none or their
// files have changed. Only calls with the same key wait for each other.
func (c *cache) get(key string, load func() (*loaded, error)) (*loaded, error) {
	currentOrFresh := func() (any, error) {
		found := c.find(key)
		if found == nil || !found.current() {
			var err error
			found, err = load()
			if err != nil {
				return nil, err
			}
		}
		c.keep(key, found)
		return found, nil
	}
	result, err, shared := c.loading.Do(key, currentOrFresh)
	if err == nil && shared && !result.(*loaded).current() { // a file changed after the other call had read it
		result, err, _ = c.loading.Do(key, currentOrFresh)
	}
	found, _ := result.(*loaded)
	return found, err
}

func (c *cache) find(key string) *loaded {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byKey[key].Value()
}

func (c *cache) keep(key string, weights *loaded) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey == nil {
		c.byKey = map[string]weak.Pointer[loaded]{}
	}
	replaced := c.byKey[key].Value()
	if replaced != weights {
		maps.DeleteFunc(c.byKey, func(_ string, old weak.Pointer[loaded]) bool { return old.Value() == nil })
		c.byKey[key] = weak.Make(weights)
	}
	c.recent = append(slices.DeleteFunc(c.recent, func(l *loaded) bool { return l == replaced }), weights)

	bytes := 0
	for _, l := range c.recent {
		bytes += l.bytes
	}
	for len(c.recent) > maxIdleNetworks || len(c.recent) > 1 && bytes > maxIdleBytes {
		bytes -= c.recent[0].bytes
		c.recent = slices.Delete(c.recent, 0, 1)
	}
}
