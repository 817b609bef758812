package seats

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// Assignment puts a brain in a seat. The table takes over the Module and closes
// it when it is done with it, so each assignment needs its own handle.
type Assignment struct {
	Seat   int
	Module brain.Module
	Spec   brain.Spec // its options go to the brain
	Label  string     // what reports call it; by default the spec
}

type binding struct {
	seat int
	spec brain.Spec
	crew *crew
	info brain.Info
	who  Identity
}

// Change is brains that are loaded and warm. Pass it to Install, or call Discard.
type Change struct {
	crews   []*crew
	results []restart
}

// errSelfTest marks a brain that loads but cannot decide.
var errSelfTest = errors.New("its first decision failed")

// Prepare starts the brains and has each make a trial decision. It may take
// long, and does not touch the seats, so call it off the loop. If any brain
// fails, all are freed.
func Prepare(assignments ...Assignment) (*Change, error) { return prepare(assignments, false) }

// Seat fills seats before the first tick. A brain that loads but fails its trial
// decision is not an error here: there is no older one to keep, so it is a fault.
func (t *Table) Seat(assignments ...Assignment) error {
	change, err := prepare(assignments, true)
	if err == nil {
		t.Install(change)
	}
	return err
}

func prepare(assignments []Assignment, allowFaults bool) (*Change, error) {
	change := &Change{}
	for _, a := range assignments {
		i := slices.IndexFunc(change.crews, func(c *crew) bool {
			return c.modules[0].Loader() == a.Module.Loader() && c.modules[0].Version() == a.Module.Version()
		})
		if i < 0 {
			i, change.crews = len(change.crews), append(change.crews, &crew{})
		}
		c := change.crews[i]
		who := Identity{Brain: cmp.Or(a.Label, a.Spec.String()), Version: a.Module.Version(), Loader: a.Module.Loader()}
		c.modules, c.bindings = append(c.modules, a.Module), append(c.bindings, &binding{seat: a.Seat, spec: a.Spec, crew: c, who: who})
	}
	for _, c := range change.crews {
		instance, infos, err := start(c.modules[0], c.bindings)
		if err != nil && (!allowFaults || !errors.Is(err, errSelfTest)) {
			change.Discard()
			return nil, err
		}
		change.results = append(change.results, restart{instance, err})
		for i, b := range c.bindings {
			b.info, b.who.Name = infos[i], infos[i].Name
			if b.who.Loader == brain.InProcess && b.info.Weights != "" {
				b.who.Version = b.info.Weights
			}
		}
	}
	return change, nil
}

// start opens an instance with a fresh, warm brain for each binding.
func start(module brain.Module, bindings []*binding) (instance brain.Instance, infos []brain.Info, err error) {
	if instance, err = module.Open(); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", bindings[0].who.Brain, err)
	}
	if infos, err = attach(instance, bindings); err == nil {
		if err = decide(instance, trialCalls(bindings, infos)); err != nil {
			err = fmt.Errorf("%s: %w: %w", bindings[0].who.Brain, errSelfTest, err)
		} else {
			infos, err = attach(instance, bindings) // so that no brain remembers the trial
		}
	}
	if err != nil {
		_ = instance.Close()
		return nil, infos, err
	}
	return instance, infos, nil
}

func attach(instance brain.Instance, bindings []*binding) ([]brain.Info, error) {
	infos := make([]brain.Info, len(bindings))
	for i, b := range bindings {
		if b.seat < 0 || b.seat >= game.MaxCars {
			return nil, fmt.Errorf("there is no seat %d", b.seat)
		}
		info, err := instance.Attach(b.seat, b.spec.Options)
		if err == nil {
			infos[i], err = b.spec.Apply(info)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", b.who.Brain, err)
		}
	}
	return infos, nil
}

// trialCalls asks each brain about a full field of parked cars.
func trialCalls(bindings []*binding, infos []brain.Info) (calls []*brain.Call) {
	state := game.State{Ball: game.Ball{Pos: game.Vec3{Z: game.BallRestZ}}, CarCount: game.MaxCars}
	for i := range state.Cars {
		team := game.Team(i / game.MaxTeamSize)
		state.Cars[i] = game.Car{
			Team: team, Pos: game.Vec3{X: float32(500 * (i - game.MaxTeamSize)), Y: -3000 * team.AttackSign(), Z: game.CarRestZ},
			Rotation: game.FromAngles(0, team.AttackSign(), 0), OnGround: true,
		}
	}
	for i, b := range bindings {
		call := &brain.Call{Observation: brain.Observation{State: state, Seat: b.seat, BudgetTicks: infos[i].DelayTicks}}
		if infos[i].WantsPrediction {
			call.Observation.BallPath = slices.Repeat([]game.BallSlice{{Pos: state.Ball.Pos}}, brain.PathSlices)
		}
		calls = append(calls, call)
	}
	return calls
}

// Discard frees a change that will not be installed.
func (c *Change) Discard() {
	for _, result := range c.results {
		if result.err == nil {
			_ = result.instance.Close()
		}
	}
	for _, crew := range c.crews {
		crew.closeModules()
	}
}

// Install hands each seat to its new brain at the old one's next decision
// boundary. Until the new one has answered, the last action holds.
func (t *Table) Install(change *Change) {
	for i, c := range change.crews {
		t.crews, c.startedAt = append(t.crews, c), t.tick
		if change.results[i].err == nil {
			c.worker = t.newWorker(c, change.results[i].instance)
		}
		for _, b := range slices.Clone(c.bindings) {
			if s := &t.seats[b.seat]; s.bound == nil {
				s.bound = b
			} else {
				t.leave(s.next)
				s.next = b
			}
		}
		if c.worker == nil {
			t.fault(c, change.results[i].err)
		}
	}
}

// owesMemory reports whether the bound brain must decide once more, to save its memory for its successor.
func (s *seat) owesMemory() bool {
	return s.next != nil && !s.farewell && s.owner() == OwnerBrain && s.next.info.Name == s.bound.info.Name
}

func (t *Table) changeOver(s *seat) {
	if s.next.info.Name != s.bound.info.Name {
		s.memory = nil
	}
	t.leave(s.bound)
	s.bound, s.next, s.farewell, s.late = s.next, nil, false, false
	t.notify(Swapped, s, &s.bound.who, brain.Cost{}, nil)
}
