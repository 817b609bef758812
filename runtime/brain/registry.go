package brain

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/text"
)

// Registry holds brains by their names, which are in lower case.
type Registry map[string]Factory

// Names returns the names in alphabetical order.
func (r Registry) Names() []string { return slices.Sorted(maps.Keys(r)) }

// Find returns the brain with a name in any letter case. The empty name finds
// the only brain of a registry that has one.
func (r Registry) Find(name string) (Factory, error) {
	if factory, ok := r[strings.ToLower(name)]; ok {
		return factory, nil
	}
	names := r.Names()
	switch {
	case len(names) == 0:
		return nil, errors.New("no brain is registered: register one from an init function")
	case name != "":
		return nil, text.Unknown("brain", name, names)
	case len(names) > 1:
		return nil, fmt.Errorf("there are several brains: add :brain=NAME with one of %s", strings.Join(names, ", "))
	}
	return r[names[0]], nil
}

// Module returns the registry's brains as a module that runs them in this
// process, under the given version. A panic in a brain becomes an error, but
// nothing can stop one that never returns. networks may be nil.
func (r Registry) Module(version string, networks Networks) Module {
	return &localModule{registry: r, version: version, networks: networks}
}

type localModule struct {
	registry Registry
	version  string
	networks Networks
}

func (m *localModule) Loader() Loader          { return InProcess }
func (m *localModule) Version() string         { return m.version }
func (m *localModule) Open() (Instance, error) { return &localInstance{module: m}, nil }
func (m *localModule) Close() error            { return nil }

type localInstance struct {
	module     *localModule
	brains     [game.MaxCars]Brain
	batchers   [game.MaxCars]Batcher   // nil where a brain decides alone
	batchables [game.MaxCars]Batchable // the brains that have a batcher
	stopwatch  Stopwatch

	batch Batch // for the calls of Decide
	job   Job
}

func (l *localInstance) Attach(seat int, options Options) (info Info, err error) {
	defer catchPanic(&err)
	if seat < 0 || seat >= game.MaxCars {
		return Info{}, fmt.Errorf("seat %d is not from 0 to %d", seat, game.MaxCars-1)
	}
	factory, err := l.module.registry.Find(options["brain"])
	if err != nil {
		return Info{}, err
	}
	made, err := factory(Setup{Seat: seat, Options: options, Networks: l.module.networks})
	if err != nil {
		return Info{}, err
	}
	l.brains[seat], l.batchables[seat], l.batchers[seat] = made, nil, nil
	if batchable, ok := made.(Batchable); ok {
		l.batchables[seat], l.batchers[seat] = batchable, batchable.Batcher()
	}
	info = made.Info()
	return info, info.Check()
}

func (l *localInstance) Decide(calls []*Call) error {
	l.job = Job{Instance: l, Calls: calls}
	l.batch.Decide(&l.job)
	l.job.Calls = nil // or a lobby would keep its trial's for good
	return l.job.Err
}

func (l *localInstance) checkSeat(seat int) error {
	if seat < 0 || seat >= game.MaxCars || l.brains[seat] == nil {
		return fmt.Errorf("seat %d has no brain attached", seat)
	}
	return nil
}

func restore(b Brain, call *Call) {
	if len(call.Restore) == 0 { // asked first, because Go allocates a cache for a type assertion at some random use
		return
	}
	if keeper, keeps := b.(Keeper); keeps {
		keeper.Restore(call.Restore)
	}
}

func (l *localInstance) decideAlone(b Brain, call *Call) {
	if runtime.GOOS == "wasip1" { // a guest has no real clock, and its host times it
		call.Controls = b.Decide(&call.Observation)
	} else {
		call.Observation.Stopwatch = &l.stopwatch
		l.stopwatch.start()
		call.Controls = b.Decide(&call.Observation)
		call.Cost = l.stopwatch.stop()
	}
}

// report gives the call what it wants besides the controls.
func report(b Brain, call *Call) error {
	call.Memory, call.Logits = nil, call.Logits[:0]
	if !call.WantLogits && !call.WantMemory {
		return nil
	}
	if explainer, ok := b.(Explainer); ok && call.WantLogits {
		call.Logits = append(call.Logits, explainer.Logits()...)
	}
	if keeper, keeps := b.(Keeper); keeps && call.WantMemory {
		call.Memory = slices.Clone(keeper.Save())
		if len(call.Memory) > MaxMemoryBytes {
			return fmt.Errorf("the brain saved %d bytes of memory; the limit is %d", len(call.Memory), MaxMemoryBytes)
		}
	}
	return nil
}

func (l *localInstance) Close() error { return nil }
