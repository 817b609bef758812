package catalog

import (
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quietTime without a write is taken to mean that a file is complete. One that is
// not fails to load, and is tried again after its next write.
const quietTime = 250 * time.Millisecond

// watcher is shared, because a system allows a user only a few.
type watcher struct {
	mu      sync.Mutex
	events  *fsnotify.Watcher
	watches map[*watch]struct{}
	done    sync.WaitGroup
}

type watch struct {
	path  string
	quiet *time.Timer
}

// Watch calls changed, on a goroutine of its own, whenever a file has been written or replaced.
func (c *Catalog) Watch(path string, changed func()) (stop func()) {
	stop, err := c.files.add(path, changed)
	if err != nil {
		c.log.Warn("the plugin will not be reloaded when it changes", "file", path, "cause", err)
		return func() {}
	}
	return stop
}

func (w *watcher) add(path string, changed func()) (stop func(), err error) {
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.events == nil {
		if w.events, err = fsnotify.NewWatcher(); err != nil {
			return nil, err
		}
		w.watches = map[*watch]struct{}{}
		w.done.Go(w.listen)
	}
	// The folder is watched, because a compiler replaces a file rather than writing to it.
	if err := w.events.Add(filepath.Dir(path)); err != nil {
		return nil, err
	}
	added := &watch{path, time.AfterFunc(time.Hour, changed)}
	added.quiet.Stop()
	w.watches[added] = struct{}{}
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		added.quiet.Stop()
		delete(w.watches, added)
	}, nil
}

func (w *watcher) listen() {
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			w.touch(event)
		case <-w.events.Errors:
		}
	}
}

func (w *watcher) touch(event fsnotify.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for watch := range w.watches {
		if watch.path == event.Name && event.Has(fsnotify.Create|fsnotify.Write|fsnotify.Chmod) {
			watch.quiet.Reset(quietTime)
		}
	}
}

func (w *watcher) close() {
	if w.events != nil {
		_ = w.events.Close()
		w.done.Wait()
	}
}
