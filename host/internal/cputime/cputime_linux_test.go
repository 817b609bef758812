package cputime

import (
	"os/exec"
	"testing"
	"time"

	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func TestAChildCountsWhileItRunsAndAfterwards(t *testing.T) {
	const enough = 50 * time.Millisecond
	before := descendants()
	busy := exec.CommandContext(t.Context(), "sh", "-c", "while :; do :; done")
	kit.OK(t, busy.Start())
	kit.Eventually(t, "the running child's CPU", func() bool { return descendants()-before >= enough })
	kit.OK(t, busy.Process.Kill())
	_ = busy.Wait()
	kit.Within(t, "the ended child's CPU", descendants()-before, enough, time.Hour)
	kit.Within(t, "this process's own", WithChildren()-descendants(), 1, time.Hour)
}
