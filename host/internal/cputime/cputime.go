// Package cputime reads how much CPU this process has used.
package cputime

import "time"

// WithChildren returns the CPU time of this process since it started. On Linux it
// includes that of its descendants, running or ended; elsewhere it does not.
func WithChildren() time.Duration { return own() + descendants() }
