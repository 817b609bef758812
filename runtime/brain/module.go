package brain

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/dugout-bots/dugout/runtime/game"
)

// Loader names a way of running brains.
type Loader string

// The loaders.
const (
	InProcess Loader = "in-process"
	Wazero    Loader = "wazero"
	GoPlugin  Loader = "go-plugin"
)

// Module is one loaded version of a brain's code. It is safe for concurrent use.
type Module interface {
	Loader() Loader
	// Version is the ContentHash of the code.
	Version() string
	// Open starts an instance, restarting whatever has failed. It may take
	// long, so a real-time host calls it off the frame loop.
	Open() (Instance, error)
	// Close gives up this handle, after its instances are closed. The code is
	// freed with the last handle to it.
	Close() error
}

// Instance runs the brains of some seats of one lobby. Calls must not overlap.
// Each returns within the loader's limits however a plugin behaves.
type Instance interface {
	// Attach puts a fresh brain in a seat, in place of any earlier one. The
	// option "brain" chooses among the module's brains.
	Attach(seat int, options Options) (Info, error)
	// Decide answers the calls, in order. After an error none of the answers
	// counts and the instance must be closed, unless it is the Fault of a call.
	Decide(calls []*Call) error
	Close() error
}

// Call is one decision on its way to a brain and back.
type Call struct {
	Observation Observation
	Restore     []byte // if not empty, for Keeper.Restore before deciding
	WantMemory  bool   // set Memory from Keeper.Save after deciding
	WantLogits  bool   // set Logits from Explainer.Logits after deciding

	Controls game.Controls // as the brain gave them, not yet sanitized
	Memory   []byte
	Logits   []float32
	Cost     Cost
	// Fault is why a brain in this process gave no answer. The instance's other seats
	// are unharmed, so a host may keep their answers and go on asking them.
	Fault error
}

// ContentHash returns the short form of a file's SHA-256 by which reports and
// logs name a version.
func ContentHash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:6])
}
