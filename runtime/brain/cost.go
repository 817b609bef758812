package brain

import "time"

// Cost is the wall-clock time of one decision, by step. It is for reports and
// traces only, and never reaches the game.
type Cost struct {
	Start     time.Time
	Observe   time.Duration // building the network's input
	Infer     time.Duration // running the network
	Choose    time.Duration // the rest of the brain's work
	Transport time.Duration // crossing into and out of a plugin
}

// Total returns the time that the decision took.
func (c Cost) Total() time.Duration { return c.Observe + c.Infer + c.Choose + c.Transport }

// Stopwatch marks the ends of a decision's steps. Its methods do nothing on nil.
type Stopwatch struct{ cost Cost }

// Observed marks that the network's input is ready.
func (s *Stopwatch) Observed() {
	if s != nil {
		s.cost.Observe += s.lap()
	}
}

// Inferred marks that the network has answered.
func (s *Stopwatch) Inferred() {
	if s != nil {
		s.cost.Infer += s.lap()
	}
}

func (s *Stopwatch) start() { s.cost = Cost{Start: time.Now()} }

func (s *Stopwatch) stop() Cost {
	s.cost.Choose = s.lap()
	return s.cost
}

func (s *Stopwatch) lap() time.Duration { return time.Since(s.cost.Start) - s.cost.Total() }
