package roster

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// A reload that fails for want of disk, say, is tried again after a wait that doubles.
const firstRetry, longestRetry = time.Second, 32 * time.Second

// reloads follows the files of the plugins that are loaded. Each file has a
// goroutine that prepares its reloads; the loop only installs what it finds ready.
type reloads struct {
	seated    chan struct{} // closed once the match has its first drivers
	ready     chan *Swap    // unbuffered, so that a reload can be withdrawn until the loop takes it
	followers sync.WaitGroup

	mu    sync.Mutex // the loop never takes it
	files map[string]*watchedFile
}

func (s *reloads) init() {
	s.seated, s.ready, s.files = make(chan struct{}), make(chan *Swap), map[string]*watchedFile{}
}

// wait is called after the roster's context has ended, and so no follower starts after the lock.
func (s *reloads) wait() {
	s.mu.Lock()
	s.files = nil
	s.mu.Unlock()
	s.followers.Wait()
}

type watchedFile struct {
	name    string
	writes  atomic.Int64
	changed chan struct{}
	users   int           // modules that are open; guarded by reloads.mu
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
	roster       *Roster
	file         *watchedFile
	writesAtLoad int64
}

func (m watchedModule) Close() error {
	m.roster.unwatch(m.file)
	return m.Module.Close()
}

// reloadIfStale catches a write that came between loading the module and installing it.
func (m watchedModule) reloadIfStale() {
	if m.file.writes.Load() != m.writesAtLoad {
		m.file.wake()
	}
}

// loadPlugin starts to watch the file before it reads it, so that no write is missed.
func (r *Roster) loadPlugin(seat int, spec brain.Spec) (a seats.Assignment, err error) {
	if err := r.options.Catalog.Check(spec); err != nil {
		return a, err
	}
	file, err := r.watch(spec.Name)
	if err != nil {
		return a, err
	}
	writes := file.writes.Load()
	a, err = r.options.Catalog.Load(seat, spec, r.teamSize(seat))
	if err != nil {
		r.unwatch(file)
		return a, err
	}
	a.Module = watchedModule{a.Module, r, file, writes}
	return a, nil
}

func (r *Roster) watch(name string) (*watchedFile, error) {
	r.reloads.mu.Lock()
	defer r.reloads.mu.Unlock()
	if r.ctx.Err() != nil {
		return nil, errClosed
	}
	file := r.reloads.files[name]
	if file == nil {
		file = &watchedFile{name: name, changed: make(chan struct{}, 1), unused: make(chan struct{})}
		file.stop = r.options.Catalog.Watch(name, func() {
			file.writes.Add(1)
			file.wake()
		})
		r.reloads.files[name] = file
		r.reloads.followers.Go(func() { r.follow(file) })
	}
	file.users++
	return file, nil
}

func (r *Roster) unwatch(file *watchedFile) {
	r.reloads.mu.Lock()
	defer r.reloads.mu.Unlock()
	file.users--
	if file.users == 0 {
		delete(r.reloads.files, file.name)
		close(file.unused)
	}
}

// follow offers the loop a reload whenever the file differs from what the seats have.
func (r *Roster) follow(file *watchedFile) {
	defer file.stop()
	select {
	case <-r.reloads.seated:
	case <-r.ctx.Done():
		return
	}
	var (
		swap  *Swap
		retry <-chan time.Time
		wait  time.Duration // before the last retry
	)
	for {
		offer := r.reloads.ready
		if swap == nil {
			offer = nil
		}
		select {
		case offer <- swap:
			swap = nil
			continue
		case <-file.changed:
			wait = 0
		case <-retry:
		case <-file.unused:
			return
		case <-r.ctx.Done():
		}
		if swap != nil {
			swap.Discard()
		}
		if r.ctx.Err() != nil {
			return
		}
		var err error
		swap, err = r.prepareReload(file.name)
		if err != nil && wait == 0 && r.ctx.Err() == nil {
			r.Log.Warn("the changed plugin did not load; the old version plays on", "file", file.name, "cause", err)
		}
		retry = nil
		if err != nil && !errors.Is(err, seats.ErrTrial) {
			wait = min(max(2*wait, firstRetry), longestRetry)
			retry = time.After(wait)
		}
	}
}

// prepareReload returns nil if every seat with the plugin has the version on disk.
func (r *Roster) prepareReload(file string) (*Swap, error) {
	var wanted []Seat
	for seat := range r.teams {
		if a := r.Seats.Assigned(seat); a != nil && a.Spec.Name == file {
			wanted = append(wanted, Seat{Index: seat, Spec: a.Source, reloads: a})
		}
	}
	swap, err := r.load(wanted)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(swap.assignments, func(a seats.Assignment) bool { return a.Module.Version() != a.Reloads.Module.Version() }) {
		swap.closeModules()
		return nil, nil
	}
	if err := r.options.Trials.prepare(r.ctx, swap); err != nil {
		return nil, err
	}
	return swap, nil
}

func (r *Roster) installReload() {
	select {
	case swap := <-r.reloads.ready:
		r.commit(swap)
	default:
	}
}
