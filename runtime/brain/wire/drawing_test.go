package wire_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/brain/wire"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

// askToDraw returns both ends of a call.
func askToDraw(t *testing.T, canvas *brain.Canvas) (host, plugin *brain.Call) {
	host, plugin = &brain.Call{Observation: brain.Observation{State: game.State{CarCount: 1}, Canvas: canvas}}, new(brain.Call)
	kit.OK(t, wire.ReadObservation(wire.AppendObservation(nil, host), plugin))
	return host, plugin
}

func TestADrawingCrossesTheWireOnlyWhenAskedFor(t *testing.T) {
	for _, canvas := range []*brain.Canvas{nil, new(brain.Canvas)} {
		host, plugin := askToDraw(t, canvas)
		plugin.Memory = []byte("memory")
		plugin.Observation.Canvas.Line(game.Vec3{X: 1, Y: 2, Z: 3}, game.Vec3{X: 4, Y: 5, Z: 6}, 0xff8000)
		plugin.Observation.Canvas.Text(game.Vec3{Z: 7}, "für", 0xffffff)
		kit.OK(t, wire.ReadAction(wire.AppendAction(nil, plugin), host))
		kit.Equal(t, "the memory", string(host.Memory), "memory")
		kit.Equal(t, "there are shapes", len(canvas.Shapes()) == 2, canvas != nil)
		kit.Equal(t, "they are the same", slices.Equal(canvas.Shapes(), plugin.Observation.Canvas.Shapes()), true)
	}
}

func TestAFloodOfDrawingIsCutAndFitsAMessage(t *testing.T) {
	host, plugin := askToDraw(t, new(brain.Canvas))
	plugin.Memory, plugin.Logits = make([]byte, brain.MaxMemoryBytes), make([]float32, 5000)
	for range 10_000 {
		plugin.Observation.Canvas.Text(game.Vec3{}, strings.Repeat("é", 50), 0)
	}
	message := wire.AppendAction(nil, plugin)
	kit.Within(t, "bytes", len(message), 0, wire.MaxMessageBytes)
	kit.OK(t, wire.ReadAction(message, host))
	kit.Equal(t, "shapes", len(host.Observation.Canvas.Shapes()), brain.MaxShapes)
	kit.Equal(t, "it was cut", host.Observation.Canvas.Cut, true)
}

func TestAMalformedDrawingIsNoFault(t *testing.T) {
	const actionBytes, drawingHeadBytes = 32, 4
	host, plugin := askToDraw(t, new(brain.Canvas))
	plugin.Observation.Canvas.Text(game.Vec3{}, "text", 0)
	message := wire.AppendAction(nil, plugin)
	for size := actionBytes; size < len(message); size++ {
		kit.OK(t, wire.ReadAction(message[:size], host))
		kit.Equal(t, "shapes", len(host.Observation.Canvas.Shapes()), 0)
		kit.Equal(t, "it was cut", host.Observation.Canvas.Cut, size != actionBytes && size != actionBytes+drawingHeadBytes)
	}
}
