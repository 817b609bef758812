package rlbot

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dugout-bots/dugout/runtime/family"
	"github.com/dugout-bots/dugout/runtime/pluginlog"
)

// process is an agent's command, and all that it starts.
type process struct {
	family *family.Family
	exited chan struct{}
	failed error // read it after exited
}

func (s *Session) start(a *Agent) (*process, error) {
	cmd := exec.Command("/bin/sh", "-c", a.Command)
	if runtime.GOOS == "windows" {
		cmd = exec.Command("cmd", "/c", a.Command)
	}
	address := *s.server.Addr()
	if address.IP.IsUnspecified() {
		address.IP = []byte{127, 0, 0, 1}
	}
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "DUGOUT_TOKEN=") })
	cmd.Dir, cmd.Env = a.RootDir, slices.Concat(inherited, a.env, []string{
		"RLBOT_AGENT_ID=" + a.ID, "RLBOT_SERVER_IP=" + address.IP.String(),
		fmt.Sprint("RLBOT_SERVER_PORT=", address.Port), "RLBOT_SERVER_ADDR=" + address.String(),
	})
	output := pluginlog.New(s.server.log, a.Name, a.Version)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output, output, time.Second

	group, err := family.New("")
	if err != nil {
		return nil, err
	}
	if err := group.Start(cmd); err != nil {
		group.Kill()
		return nil, fmt.Errorf("starting %s in %s: %w", a.Name, a.RootDir, err)
	}
	p := &process{family: group, exited: make(chan struct{})}
	go func() {
		// A launcher may leave its bot running and end well itself.
		if _ = cmd.Wait(); !cmd.ProcessState.Success() {
			p.failed = fmt.Errorf("the command of %s, %q, ended before it was ready: %v", a.Name, a.Command, cmd.ProcessState)
		}
		close(p.exited)
		s.signal()
	}()
	return p, nil
}

func (p *process) err() error {
	select {
	case <-p.exited:
		return p.failed
	default:
		return nil
	}
}

// stop gives the agent, which has been disconnected, a moment to end by itself.
func (p *process) stop() {
	select {
	case <-p.exited:
	case <-time.After(200 * time.Millisecond):
	}
	p.family.Kill()
	<-p.exited
}
