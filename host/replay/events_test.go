package replay

import (
	"testing"

	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func TestChangesOfDriverAreToldApart(t *testing.T) {
	var changes driverChanges
	for _, c := range []struct{ brain, version, owner, want string }{
		{"a", "1", "brain", " a1"},
		{"a", "1", "fallback", "fault a1"},
		{"a", "1", "brain", "restart a1"},
		{"a", "2", "brain", "swap a2"},
		{"scripted", "", "fallback", "fault a2"},
		{"Ann", "", "pilot", "swap Ann"},
	} {
		kind, who := changes.classify(Driver{Seat: 1, Brain: c.brain, Version: c.version, Owner: c.owner})
		kit.Equal(t, "the event", kind+" "+who.Brain+who.Version, c.want)
	}
}
