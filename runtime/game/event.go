package game

// EventKind says what an Event reports.
type EventKind uint8

// The kinds of event, and the fields that each sets besides Car.
const (
	Touched      EventKind = iota + 1 // on every tick of contact with the ball: Pos, and Normal towards its centre
	Bumped                            // Other is the victim; Pos
	Demolished                        // Other is the victim; Pos
	Respawned                         // Pos
	PadTaken                          // Other is the pad; Pos
	Scored                            // Other is the scoring Team; Car touched last for it, or is −1
	AbilityFired                      // Other is Controls.Ability; Pos is the anchor
)

// Event is something that happened during a tick.
type Event struct {
	Kind        EventKind
	Car, Other  int
	Pos, Normal Vec3
}

// maxEvents is more than eight cars can cause in a tick.
const maxEvents = 64

// Events collects one tick's events without allocating.
type Events struct {
	count int
	items [maxEvents]Event
}

// Add appends an event.
func (e *Events) Add(event Event) {
	if e.count < maxEvents {
		e.items[e.count] = event
		e.count++
	}
}

// All returns the events in order. The slice is valid until Clear.
func (e *Events) All() []Event { return e.items[:e.count] }

// Clear forgets the events.
func (e *Events) Clear() { e.count = 0 }
