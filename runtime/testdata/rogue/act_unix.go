//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"github.com/dugout-bots/dugout/runtime/brain"
)

// act stops this process. To spawn, it first starts a child, and writes both ids to the file named by pids.
func act(options brain.Options) {
	if child := exec.Command("/bin/sleep", "600"); options["sin"] == "spawn" && child.Start() == nil {
		_ = os.WriteFile(options["pids"], fmt.Appendln(nil, os.Getpid(), child.Process.Pid), 0o600)
	}
	_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
	select {}
}
