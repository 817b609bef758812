package bench_test

import (
	"testing"

	"github.com/dugout-bots/dugout/host/lab/bench"
	"github.com/dugout-bots/dugout/plugins/catalog"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func BenchmarkDecision(b *testing.B) {
	brains := catalog.New(catalog.Options{Models: kit.Models(b)})
	defer brains.Close()
	calls := kit.Must(bench.Calls(b.Context(), brains, "nexto", [2]int{3, 3}, brain.Info{WantsPrediction: true}))(b)
	for _, name := range []string{"scripted", "element", "necto", "nexto"} {
		b.Run(name, func(b *testing.B) {
			solo := kit.Must(brains.OpenSolo(brain.Spec{Name: name}))(b)
			defer solo.Close()
			kit.OK(b, solo.AttachAll(6))
			b.ReportAllocs()
			for i := 0; b.Loop(); i = (i + 1) % len(calls) {
				if err := solo.Instance.Decide(calls[i : i+1]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkLive also gives the profile that guides the compiler: see docs/performance.md.
func BenchmarkLive(b *testing.B) {
	brains := catalog.New(catalog.Options{Models: b.TempDir()})
	defer brains.Close()
	report := bench.Report{LobbyBrain: "homegrown", LobbyCPUMS: bench.LobbyCost{Headless: 1}}
	for b.Loop() {
		kit.OK(b, report.AddLive(b.Context(), brains))
	}
	b.ReportMetric(report.LobbyCPUMS.Live, "ms/lobby-s")
}
