// Package reload loads the brains of one table's seats, and replaces a plugin whose file changes.
// It is the lower level of plugins/bots and of the host's matches.
package reload

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// Source turns specs into brains. A *specs.Loader is one, and so is the host's catalog.
type Source interface {
	Check(brain.Spec) error
	Load(seat int, spec brain.Spec, teamSize int) (seats.Assignment, error)
	Watch(path string, changed func()) (stop func())
}

// Reloader follows the files of the plugins that it has loaded. Each file has a
// goroutine that prepares its reloads; the loop only installs what it finds ready.
type Reloader struct {
	source Source
	teams  []game.Team
	trials *Trials
	log    *slog.Logger
	ctx    context.Context // it ends with Close
	cancel context.CancelFunc

	table     *seats.Table
	seated    chan struct{} // closed once there is a table, with its first drivers
	ready     chan *swap    // unbuffered, so that a reload can be withdrawn until the loop takes it
	followers sync.WaitGroup

	mu    sync.Mutex // the loop never takes it
	files map[string]*watchedFile
}

// swap is the new version of one file, for every seat that has it.
type swap struct {
	assignments []seats.Assignment
	change      *seats.Change
}

// closeModules frees a swap that never reached seats.Prepare.
func (s *swap) closeModules() {
	for _, loaded := range s.assignments {
		_ = loaded.Module.Close()
	}
}

var errClosed = errors.New("the match is closed")

// New returns a reloader for seats of the given teams. trials may be nil.
func New(source Source, teams []game.Team, trials *Trials, log *slog.Logger) *Reloader {
	r := &Reloader{
		source: source, teams: teams, trials: trials, log: log,
		seated: make(chan struct{}), ready: make(chan *swap), files: map[string]*watchedFile{},
	}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	return r
}

// Start begins to reload, once the table has its first drivers.
func (r *Reloader) Start(table *seats.Table) {
	r.table = table
	close(r.seated)
}

// Close returns when no reload is under way. Close the table afterwards.
func (r *Reloader) Close() {
	r.cancel()
	r.mu.Lock() // no follower starts after this lock
	r.files = nil
	r.mu.Unlock()
	r.followers.Wait()
}

// Load returns the assignment of a spec to a seat. It may be called from any goroutine.
func (r *Reloader) Load(seat int, spec brain.Spec) (a seats.Assignment, err error) {
	if spec.IsPath() {
		a, err = r.loadPlugin(seat, spec)
	} else {
		a, err = r.source.Load(seat, spec, r.teamSize(seat))
	}
	a.Source = spec
	return a, err
}

func (r *Reloader) teamSize(seat int) (size int) {
	for _, team := range r.teams {
		if team == r.teams[seat] {
			size++
		}
	}
	return size
}

// Install is the table's Install, for a change that was prepared from Load's assignments.
func (r *Reloader) Install(change *seats.Change, assignments ...seats.Assignment) {
	r.table.Install(change)
	for _, a := range assignments {
		if plugin, ok := a.Module.(watchedModule); ok {
			plugin.reloadIfStale()
		}
	}
}

// InstallReady installs a reload, if one is ready. Call it on the loop, between two ticks.
func (r *Reloader) InstallReady() {
	select {
	case ready := <-r.ready:
		r.Install(ready.change, ready.assignments...)
	default:
	}
}
