package models

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/dugout-bots/dugout/plugins/internal/golden"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

// randomPolicy seats a policy of random weights, and returns how many it has.
func randomPolicy(b *testing.B, settings string, norms bool, widths ...int) (instance brain.Instance, weights int) {
	layers := map[string][]int{}
	for i, outputs := range widths[1:] {
		layers[fmt.Sprint(3*i)] = []int{outputs, widths[i]}
		if norms && i < len(widths)-2 {
			layers[fmt.Sprint(3*i+1)] = []int{outputs}
		}
		weights += outputs * widths[i]
	}
	dir := b.TempDir()
	kit.Write(b, dir, "p.toml", settings)
	store, _ := loggingStore(dir)
	instance = instanceOf(b, store)
	kit.Must(instance.Attach(0, brain.Options{"brain": "mlp", "weights": kit.Write(b, dir, "p.safetensors", tensorFile(b, layers, nil))}))(b)
	return instance, weights
}

// BenchmarkPolicies compares a whole decision of each kind of policy, with three
// hidden layers of 256, against a policy like Element with as many weights. The
// two take turns on 120 recorded states, and each counts its fastest turn.
func BenchmarkPolicies(b *testing.B) {
	var calls []*brain.Call
	kit.OK(b, golden.Read(goldenLines(b, "nexto"), func(line *golden.Line) error {
		calls = append(calls, &brain.Call{Observation: brain.Observation{State: line.State, Previous: line.Previous}})
		return nil
	}))
	for _, kind := range []struct {
		name            string
		inputs, outputs int
		norms           bool
		settings        string
	}{
		{"advanced-jump-3v3", 237, 90, false, ""},
		{"rlgym2-3v3", 172, 90, false, ""},
		{"continuous", 89, 16, false, ""},
		{"gigalearn-norms", 109, 90, true, "observation = 'gigalearn-advanced'\nactions = 'lookup-masked'"},
		{"leaky-relu", 107, 21, false, "activation = 'leaky-relu'"},
		{"tanh", 107, 21, false, "activation = 'tanh'"},
	} {
		b.Run(kind.name, func(b *testing.B) {
			policy, weights := randomPolicy(b, kind.settings, kind.norms, kind.inputs, 256, 256, 256, kind.outputs)
			lastHidden := (weights - 107*256 - 256*256) / (256 + 21)
			baseline, _ := randomPolicy(b, "", false, 107, 256, 256, lastHidden, 21)
			fastest := [2]time.Duration{math.MaxInt64, math.MaxInt64}
			b.ReportAllocs()
			for b.Loop() {
				for which, instance := range [...]brain.Instance{policy, baseline} {
					start := time.Now()
					for i := range calls {
						_ = instance.Decide(calls[i : i+1])
					}
					fastest[which] = min(fastest[which], time.Since(start))
				}
			}
			b.ReportMetric(float64(fastest[0].Nanoseconds())/float64(len(calls)), "ns/decision")
			b.ReportMetric(float64(fastest[0])/float64(fastest[1]), "ratio")
		})
	}
}
