package examples_test

import (
	"testing"

	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func TestTheAlertRules(t *testing.T) {
	promtool := kit.Program(t, "promtool")
	run(t, "prometheus", promtool, "check", "rules", "alerts.yml")
	run(t, "prometheus", promtool, "test", "rules", "alerts_test.yml")
}
