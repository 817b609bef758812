//go:build unix

package cputime

import (
	"syscall"
	"time"
)

func own() time.Duration { return usage(syscall.RUSAGE_SELF) }

func usage(who int) time.Duration {
	var used syscall.Rusage
	_ = syscall.Getrusage(who, &used) // it fails only for a bad argument
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
