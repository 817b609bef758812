package telemetry

import (
	"testing"
	"time"
)

// AwaitCollectors has Close wait for a collector however busy the machine is, until the test ends.
func AwaitCollectors(t *testing.T) {
	before := shutdownTime
	shutdownTime = time.Minute
	t.Cleanup(func() { shutdownTime = before })
}
