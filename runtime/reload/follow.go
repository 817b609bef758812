package reload

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// A reload that fails for want of disk, say, is tried again after a wait that doubles.
const firstRetry, longestRetry = time.Second, 32 * time.Second

type watchedFile struct {
	name    string
	writes  atomic.Int64
	changed chan struct{}
	users   int           // modules that are open; guarded by Reloader.mu
	unused  chan struct{} // closed with the last of them
	stop    func()
}

func (f *watchedFile) wake() {
	select {
	case f.changed <- struct{}{}:
	default:
	}
}

// watchedModule is a plugin whose file is followed until it is closed.
type watchedModule struct {
	brain.Module
	reloader     *Reloader
	file         *watchedFile
	writesAtLoad int64
}

func (m watchedModule) Close() error {
	m.reloader.unwatch(m.file)
	return m.Module.Close()
}

// reloadIfStale catches a write that came between loading the module and installing it.
func (m watchedModule) reloadIfStale() {
	if m.file.writes.Load() != m.writesAtLoad {
		m.file.wake()
	}
}

// loadPlugin starts to watch the file before it reads it, so that no write is missed.
func (r *Reloader) loadPlugin(seat int, spec brain.Spec) (a seats.Assignment, err error) {
	if err := r.source.Check(spec); err != nil {
		return a, err
	}
	file, err := r.watch(spec.Name)
	if err != nil {
		return a, err
	}
	writes := file.writes.Load()
	a, err = r.source.Load(seat, spec, r.teamSize(seat))
	if err != nil {
		r.unwatch(file)
		return a, err
	}
	a.Module = watchedModule{a.Module, r, file, writes}
	return a, nil
}

func (r *Reloader) watch(name string) (*watchedFile, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ctx.Err() != nil {
		return nil, errClosed
	}
	file := r.files[name]
	if file == nil {
		file = &watchedFile{name: name, changed: make(chan struct{}, 1), unused: make(chan struct{})}
		file.stop = r.source.Watch(name, func() {
			file.writes.Add(1)
			file.wake()
		})
		r.files[name] = file
		r.followers.Go(func() { r.follow(file) })
	}
	file.users++
	return file, nil
}

func (r *Reloader) unwatch(file *watchedFile) {
	r.mu.Lock()
	defer r.mu.Unlock()
	file.users--
	if file.users == 0 {
		delete(r.files, file.name)
		close(file.unused)
	}
}

// follow offers the loop a reload whenever the file differs from what the seats have.
func (r *Reloader) follow(file *watchedFile) {
	defer file.stop()
	select {
	case <-r.seated:
	case <-r.ctx.Done():
		return
	}
	var (
		next  *swap
		retry <-chan time.Time
		wait  time.Duration // before the last retry
	)
	for {
		offer := r.ready
		if next == nil {
			offer = nil
		}
		select {
		case offer <- next:
			next = nil
			continue
		case <-file.changed:
			wait = 0
		case <-retry:
		case <-file.unused:
			return
		case <-r.ctx.Done():
		}
		if next != nil {
			next.change.Discard()
		}
		if r.ctx.Err() != nil {
			return
		}
		var err error
		next, err = r.prepareReload(file.name)
		if err != nil && wait == 0 && r.ctx.Err() == nil {
			r.log.Warn("the changed plugin did not load; the old version plays on", "file", file.name, "cause", err)
		}
		retry = nil
		if err != nil && !errors.Is(err, seats.ErrTrial) {
			wait = min(max(2*wait, firstRetry), longestRetry)
			retry = time.After(wait)
		}
	}
}

// prepareReload returns nil if every seat with the plugin has the version on disk.
func (r *Reloader) prepareReload(file string) (*swap, error) {
	next := &swap{}
	for seat := range r.teams {
		present := r.table.Assigned(seat)
		if present == nil || present.Spec.Name != file {
			continue
		}
		a, err := r.Load(seat, present.Source)
		if err != nil {
			next.closeModules()
			return nil, err
		}
		a.Reloads = present
		next.assignments = append(next.assignments, a)
	}
	if !slices.ContainsFunc(next.assignments, func(a seats.Assignment) bool { return a.Module.Version() != a.Reloads.Module.Version() }) {
		next.closeModules()
		return nil, nil
	}
	if err := r.trials.prepare(r.ctx, next); err != nil {
		return nil, err
	}
	return next, nil
}
