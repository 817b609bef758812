//go:build unix

package family

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// group is a process group led by a shell that waits on a pipe from us. If this
// process is killed the pipe closes, and the shell cleans up in our place.
type group struct {
	watchdog *exec.Cmd
	lifeline io.Closer
}

// The shell ignores the hang-up that an orphaned group gets when a member is stopped.
const watchdogScript = `trap '' HUP INT TERM; read -r line; [ -z "$0" ] || rm -rf -- "$0"; kill -s KILL 0`

func (g *group) open(scratch string) (err error) {
	g.watchdog = exec.Command("/bin/sh", "-c", watchdogScript, scratch)
	g.watchdog.Env = []string{"PATH=/usr/bin:/bin"}
	g.watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	g.lifeline, err = g.watchdog.StdinPipe()
	if err == nil {
		err = g.watchdog.Start()
	}
	if err != nil {
		return fmt.Errorf("starting the shell that supervises child processes: %w", err)
	}
	return nil
}

func (g *group) start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.watchdog.Process.Pid}
	return cmd.Start()
}

// kill signals the group before reaping its leader, so the number cannot have been reused.
func (g *group) kill() {
	_ = syscall.Kill(-g.watchdog.Process.Pid, syscall.SIGKILL)
	_ = g.watchdog.Wait()
}
