package cputime

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// statUnit is that of the times in /proc/PID/stat: USER_HZ is 100 wherever Go runs.
const statUnit = 10 * time.Millisecond

func descendants() time.Duration { return usage(syscall.RUSAGE_CHILDREN) + running("self") }

// running adds up the processes below one. Each may end while it is read, and then counts for its parent.
func running(parent string) (total time.Duration) {
	threads, _ := os.ReadDir("/proc/" + parent + "/task")
	for _, thread := range threads {
		children, _ := os.ReadFile("/proc/" + parent + "/task/" + thread.Name() + "/children")
		for _, child := range strings.Fields(string(children)) {
			total += statTime(child) + running(child)
		}
	}
	return total
}

// statTime adds fields 14 to 17 of proc_pid_stat(5): the user and system time of a process, and of its ended children.
func statTime(pid string) (total time.Duration) {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	// Field 2 is a name in brackets, which may hold anything.
	const firstAfterName = 3
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	for n := 14; n <= 17 && n-firstAfterName < len(fields); n++ {
		units, _ := strconv.ParseInt(fields[n-firstAfterName], 10, 64)
		total += time.Duration(units) * statUnit
	}
	return total
}
