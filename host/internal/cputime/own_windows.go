package cputime

import (
	"syscall"
	"time"
)

func own() time.Duration {
	const filetimeUnit = 100 * time.Nanosecond
	var created, exited, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess() // a constant
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	high, low := time.Duration(kernel.HighDateTime+user.HighDateTime), time.Duration(kernel.LowDateTime)+time.Duration(user.LowDateTime)
	return (high<<32 + low) * filetimeUnit
}
