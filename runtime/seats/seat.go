package seats

import (
	"errors"
	"slices"

	"github.com/dugout-bots/dugout/abilities"
	"github.com/dugout-bots/dugout/recovery"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/smoothing"
)

const (
	// maxSilenceTicks is how long after an observation a seat may go without any answer in time.
	maxSilenceTicks = game.TickHz / 5
	// wakeSeconds before the end of a countdown, brains start to decide.
	wakeSeconds = 0.3
)

var errTooSlow = errors.New("no answer came in time for 0.2 s")

type seat struct {
	index int
	seed  game.Rand
	team  game.Team
	rank  int // among its team's seats

	bound, next *binding
	farewell    bool   // the bound brain has been asked for its memory
	memory      []byte // for the next decision to restore
	fallback    fallback
	pilot       pilot

	pending   []*job // oldest first
	late      bool
	lateSince int64 // the observation of the first answer of a late streak

	held     game.Controls // the action chosen
	previous game.Controls // held, or what a stage drove with instead
	filter   smoothing.Filter
	recovery recovery.Controller
	totals   Status
}

func (s *seat) owner() Owner {
	switch {
	case s.pilot.present:
		return OwnerPilot
	case s.bound != nil && s.bound.crew.worker != nil:
		return OwnerBrain
	}
	return OwnerFallback
}

func (s *seat) identity() Identity {
	switch {
	case s.pilot.present:
		return s.pilot.who
	case s.bound != nil:
		return s.bound.who
	}
	return Identity{}
}

func (s *seat) stages() brain.Stages {
	switch s.owner() {
	case OwnerPilot:
		return s.pilot.stages
	case OwnerBrain:
		return s.bound.info.Stages
	}
	return brain.Standard
}

func resting(state *game.State) bool {
	return !state.Phase.Live() && (state.Phase != game.Countdown || state.PhaseLeft > wakeSeconds)
}

// choose brings s.held up to date, and reports whether the driver changed.
func (t *Table) choose(s *seat, state *game.State) (changed bool) {
	changed = t.askPilot(s, state)
	if s.next != nil && len(s.pending) == 0 && !s.owesMemory() {
		t.changeOver(s)
		changed = changed || !s.pilot.present
	}
	if s.pilot.present {
		return changed
	}
	if s.owner() == OwnerBrain {
		if t.onBeat(s, s.bound.info.EveryTicks) && (s.owesMemory() || s.next == nil && !resting(state)) {
			t.observe(s, state)
		}
		t.takeAnswers(s)
	}
	if resting(state) {
		s.held = game.Controls{}
	} else if s.owner() == OwnerFallback {
		t.fallBack(s, state)
	}
	return changed
}

// onBeat staggers decisions, so that two teammates share a frame and no more. The
// teams are half a beat apart, so that neither sees the other's actions sooner.
func (t *Table) onBeat(s *seat, everyTicks int) bool {
	return (t.tick-int64(s.rank+int(s.team)*(everyTicks/2)+2*t.config.StaggerFrames))%int64(everyTicks) == 0
}

func (t *Table) observe(s *seat, state *game.State) {
	j := s.bound.crew.worker.newJob()
	j.seat, j.due = s, t.tick+int64(s.bound.info.DelayTicks)
	t.fill(&j.call.Observation, s, state, &s.bound.info)
	j.call.Restore, j.call.WantMemory = s.memory, s.owesMemory()
	s.memory, s.farewell = nil, s.farewell || j.call.WantMemory
	s.pending = append(s.pending, j)
	t.started++
}

func (t *Table) fill(obs *brain.Observation, s *seat, state *game.State, info *brain.Info) {
	obs.State, obs.Seat, obs.Previous = *state, s.index, s.previous
	obs.Rand, obs.BudgetTicks = s.seed.Fork(uint64(state.Tick)), info.DelayTicks
	if info.Stages.Has(brain.Clamp) {
		brain.ClampState(&obs.State)
	}
	obs.BallPath = obs.BallPath[:0]
	if info.WantsPrediction && t.config.Predictor != nil {
		obs.BallPath = slices.Grow(obs.BallPath, brain.PathSlices)[:brain.PathSlices]
		t.config.Predictor.PredictBall(brain.PathEveryTicks, obs.BallPath)
	}
}

func (t *Table) takeAnswers(s *seat) {
	c := s.bound.crew
	for len(s.pending) > 0 && s.pending[0].due <= t.tick {
		j := s.pending[0]
		if t.await(c, j); c.worker == nil {
			return // a fault has cleared the seat
		}
		s.pending = slices.Delete(s.pending, 0, 1)
		if j.answered {
			s.held, s.late = j.call.Controls.Sanitized(), false
			if j.call.WantMemory {
				s.memory = j.call.Memory
			}
			t.notify(Decided, s, &s.bound.who, j.call.Cost, nil)
		} else {
			if !s.late {
				s.late, s.lateSince = true, j.due-int64(s.bound.info.DelayTicks)
			}
			t.notify(Late, s, &s.bound.who, brain.Cost{}, nil)
		}
		c.worker.release(j)
	}
	if s.late && t.tick-s.lateSince >= maxSilenceTicks {
		t.fault(c, errTooSlow)
	}
}

// forget drops the answers that the seat is waiting for.
func (s *seat) forget() {
	if s.bound != nil && s.bound.crew.worker != nil {
		for _, j := range s.pending {
			s.bound.crew.worker.release(j)
		}
	}
	clear(s.pending)
	s.pending, s.late = s.pending[:0], false
}

// shape runs the stages between the held action and the car.
func (t *Table) shape(s *seat, state *game.State) game.Controls {
	stages, controls, own := s.stages(), s.held, s.owner() != OwnerFallback
	s.previous = s.held
	if stages.Has(brain.Roles) && t.config.Roles != nil && state.Phase.Live() {
		if cover, ok := t.config.Roles.Cover(state, s.index); ok {
			controls, s.previous, own = cover, cover, false
		}
	}
	if stages.Has(brain.Smoothing) {
		controls = s.filter.Apply(controls)
	}
	scripted, overridden := t.gate.Override(state, s.index)
	if overridden {
		controls, s.previous = scripted, scripted
	} else if stages.Has(brain.Recovery) {
		controls, overridden = s.recovery.Apply(state, s.index, t.config.Surfaces, controls)
	}
	if overridden || !stages.Has(brain.Smoothing) {
		s.filter.Reset(controls)
	}
	if stages.Has(brain.Triggers) && controls.Ability == 0 {
		controls.Ability = abilities.Trigger(state, s.index)
	}
	if state.Phase.Live() {
		s.totals.LiveTicks++
		if own && !overridden {
			s.totals.PlayedTicks++
		}
	}
	return controls
}
