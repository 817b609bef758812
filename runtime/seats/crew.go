package seats

import (
	"slices"
	"sync"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// A failed crew restarts after a wait that doubles with each failure in a row.
const (
	firstBackOffTicks   = game.TickHz
	longestBackOffTicks = 32 * game.TickHz
	forgivenAfterTicks  = 10 * game.TickHz
)

// crew is the seats that share one instance of a module, and so its faults.
type crew struct {
	modules  []brain.Module // handles on the same code, one for each seat first given
	bindings []*binding
	worker   *worker // nil while it is down

	backOff              int64
	startedAt, restartAt int64
	restarted            chan restart   // not nil while a restart is under way
	busy                 sync.WaitGroup // the goroutines that use the modules
}

type restart struct {
	instance brain.Instance
	err      error
}

// fault gives the crew's seats to the fallback.
func (t *Table) fault(c *crew, cause error) {
	for _, b := range c.bindings {
		if s := &t.seats[b.seat]; s.bound == b {
			s.forget()
			s.held, s.fallback.decideNow = game.Controls{}, true
			t.notify(Faulted, s, &b.who, brain.Cost{}, cause)
		}
	}
	if c.worker != nil {
		c.worker.stop()
		c.worker = nil
	}
	if t.tick-c.startedAt >= forgivenAfterTicks {
		c.backOff = 0
	}
	t.waitToRestart(c)
}

func (t *Table) waitToRestart(c *crew) {
	c.backOff = min(max(2*c.backOff, firstBackOffTicks), longestBackOffTicks)
	c.restartAt = t.tick + c.backOff
}

func (t *Table) tendCrew(c *crew) {
	if t.collect(c); c.worker != nil || t.tick < c.restartAt {
		return
	}
	if c.restarted == nil {
		restarted, bindings := make(chan restart, 1), slices.Clone(c.bindings)
		c.restarted = restarted
		again := func() {
			instance, _, err := start(c.modules[0], bindings)
			restarted <- restart{instance, err}
		}
		if t.headless() {
			again()
		} else {
			c.busy.Go(again)
		}
	}
	select {
	case result := <-c.restarted:
		t.finishRestart(c, result)
	default:
	}
}

func (t *Table) finishRestart(c *crew, result restart) {
	c.restarted = nil
	if result.err != nil {
		t.waitToRestart(c)
		who := c.bindings[0].who
		t.config.Log.Warn("brain failed to restart", "brain", who.Brain, "version", who.Version, "cause", result.err)
		return
	}
	c.worker, c.startedAt = t.newWorker(c, result.instance), t.tick
	for _, b := range c.bindings {
		if s := &t.seats[b.seat]; s.bound == b {
			t.notify(Restarted, s, &b.who, brain.Cost{}, nil)
		}
	}
}

// leave takes a binding, which may be nil, off its crew, and frees the crew with its last.
func (t *Table) leave(b *binding) {
	if b == nil {
		return
	}
	c := b.crew
	if c.bindings = slices.DeleteFunc(c.bindings, func(other *binding) bool { return other == b }); len(c.bindings) > 0 {
		return
	}
	t.crews = slices.DeleteFunc(t.crews, func(other *crew) bool { return other == c })
	if c.worker != nil {
		c.worker.stop()
	}
	t.background.Go(func() {
		c.busy.Wait()
		if c.restarted != nil {
			if result := <-c.restarted; result.err == nil {
				_ = result.instance.Close()
			}
		}
		c.closeModules()
	})
}

func (c *crew) closeModules() {
	for _, module := range c.modules {
		_ = module.Close()
	}
}

// fallback drives a seat whose own brain cannot. It keeps its cadence but has no delay.
type fallback struct {
	brain     brain.Brain
	info      brain.Info
	obs       *brain.Observation
	decideNow bool
}

func (t *Table) fallBack(s *seat, state *game.State) {
	f := &s.fallback
	if f.brain == nil {
		made, err := t.config.Fallback(brain.Setup{Seat: s.index})
		if err != nil {
			s.held = game.Controls{}
			return
		}
		*f = fallback{brain: made, info: made.Info(), obs: new(brain.Observation), decideNow: true}
		f.info.DelayTicks = 0
	}
	if f.decideNow || t.onBeat(s, max(f.info.EveryTicks, 1)) {
		t.fill(f.obs, s, state, &f.info)
		s.held, f.decideNow = f.brain.Decide(f.obs).Sanitized(), false
	}
}
