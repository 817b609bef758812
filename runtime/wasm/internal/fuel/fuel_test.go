package fuel_test

import (
	"bytes"
	"testing"

	"github.com/dugout-bots/dugout/runtime/testdata/kit"
	"github.com/dugout-bots/dugout/runtime/wasm/internal/fuel"
)

func FuzzInstrument(f *testing.F) {
	f.Add(kit.Guest{Version: 1, ActionBytes: 32}.Bytes())
	f.Add(kit.Guest{Import: "x"}.Bytes())
	f.Fuzz(func(t *testing.T, module []byte) {
		if metered, err := fuel.Instrument(module, 1000); err == nil && (!bytes.Contains(metered, []byte(fuel.Reserve)) || len(metered) > 100*len(module)+1000) {
			t.Errorf("%d bytes became %d, or have no fuel gauge", len(module), len(metered))
		}
	})
}
