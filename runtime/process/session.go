package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/dugout-bots/dugout/runtime/brain/wire"
	"github.com/dugout-bots/dugout/runtime/family"
	"github.com/dugout-bots/dugout/runtime/process/internal/pb"
)

const (
	maxBatchBytes = 64 << 20
	// A fixed window spares each message the pings with which gRPC would size one.
	windowBytes = 4 << 20
	// maxTempPath leaves room for a socket's name, which may have only 104 bytes.
	maxTempPath = 36
	// lastOutputWait is how long a dying process has to end, and then again for its output to be read.
	lastOutputWait = 100 * time.Millisecond
)

// session is one life of a plugin's process.
type session struct {
	program *program
	ctx     context.Context // it ends with the process, and holds the cause
	cancel  context.CancelCauseFunc
	child   *child
	client  *plugin.Client
	brains  pb.BrainsClient
	closed  chan struct{}

	explain sync.Once // the first caller to see the process fail finds out why
	mu      sync.Mutex
	idle    []*stream // the one used last is at the end
}

func startSession(p *program) (*session, error) {
	path, err := p.binary.locate()
	if err != nil {
		return nil, hostError(err)
	}
	temp := os.TempDir()
	if len(temp) > maxTempPath && runtime.GOOS != "windows" {
		temp = "/tmp"
	}
	dir, err := os.MkdirTemp(temp, "dugout-plugin-")
	if err != nil {
		return nil, hostError(err)
	}
	members, err := family.New(dir)
	if err != nil {
		return nil, hostError(err)
	}
	s := &session{program: p, closed: make(chan struct{})}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	s.child = newChild(s, members, path)
	err = s.connect(dir)
	if err != nil {
		s.fail(err)
		s.cleanUp()
		return nil, context.Cause(s.ctx)
	}
	go s.watch()
	return s, nil
}

func (s *session) connect(dir string) error {
	s.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: handshake, VersionedPlugins: map[int]plugin.PluginSet{wire.Version: {serviceName: &service{}}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		SkipHostEnv:      true, UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: dir},
		StartTimeout:    math.MaxInt64, // it would count a pause of the host; the deadline below does not
		GRPCDialOptions: []grpc.DialOption{grpc.WithStaticStreamWindowSize(windowBytes), grpc.WithStaticConnWindowSize(windowBytes)},
		Logger:          hclog.NewNullLogger(), SyncStdout: s.child.relayed[0], SyncStderr: s.child.relayed[1],
		RunnerFunc: func(_ hclog.Logger, asked *exec.Cmd, _ string) (runner.Runner, error) {
			s.child.env = slices.Concat(s.program.options.Env, asked.Env)
			if s.program.verbose {
				s.child.env = append(s.child.env, stampsVariable+"=1")
			}
			return s.child, nil
		},
	})
	deadline := s.newDeadline(startTimeout, "the plugin did not start")
	deadline.start()
	defer deadline.stop()
	connection, err := s.client.Client()
	if err == nil {
		s.brains = pb.NewBrainsClient(connection.(*plugin.GRPCClient).Conn)
		// gRPC connects on the first call. No instance has the number 0, so this one does nothing else.
		_, err = s.brains.Release(s.ctx, &pb.ReleaseRequest{})
		if status.Code(err) != codes.Unavailable {
			return context.Cause(s.ctx)
		}
	}
	return s.explainStart(err, filepath.Dir(dir))
}

// explainStart says why a process did not start. go-plugin and gRPC keep only the text
// of a system's error, so it finds out for itself whether the host is short of something.
func (s *session) explainStart(err error, temp string) error {
	shortage := probeHost(temp)
	if shortage != nil {
		return hostError(shortage)
	}
	if s.child.cmd == nil {
		return fmt.Errorf("the plugin could not be run: %w", err)
	}
	return fmt.Errorf("it is not a Dugout plugin, or failed as it started%s: its main must call sdk.Serve", s.lastWords())
}

// probeHost tries what a start needs: some file descriptors, and room on the disk.
func probeHost(temp string) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _, _ = reader.Close(), writer.Close() }()
	file, err := os.CreateTemp(temp, "dugout-probe-")
	if err != nil {
		return err
	}
	_, err = file.Write([]byte{0})
	return cmp.Or(err, file.Close(), os.Remove(file.Name()))
}

// fail kills the process. The first cause is the one that every caller sees.
func (s *session) fail(cause error) {
	s.cancel(cause)
	s.child.family.Kill()
}

func (s *session) newDeadline(limit time.Duration, what string) *deadline {
	return newDeadline(limit, func() { s.fail(fmt.Errorf("%s within %v, so its process was killed", what, limit)) })
}

// lastWords returns how the process ended and what it said then, or "" if it is still running.
func (s *session) lastWords() string {
	if !closedWithin(s.child.exited, lastOutputWait) {
		return ""
	}
	closedWithin(s.child.outputRead, lastOutputWait)
	return fmt.Sprintf(" (%v)%s", s.child.cmd.ProcessState, s.child.stderr.LastWords())
}

func closedWithin(done <-chan struct{}, limit time.Duration) (closed bool) {
	expired := make(chan struct{})
	deadline := newDeadline(limit, sync.OnceFunc(func() { close(expired) }))
	deadline.start()
	defer deadline.stop()
	select {
	case <-done:
		return true
	case <-expired:
		return false
	}
}

// broke ends the session after a failed call, and returns the cause.
func (s *session) broke(err error) error {
	s.explain.Do(func() {
		if s.ctx.Err() != nil {
			return
		}
		words := s.lastWords()
		if words != "" {
			err = errors.New("the plugin's process died" + words)
		}
		s.fail(err)
	})
	return context.Cause(s.ctx)
}

// Close ends the process, and waits until nothing of it is left.
func (s *session) Close() error {
	if s.program.verbose && s.ctx.Err() == nil && s.child.hasRelayed.Load() {
		time.Sleep(lastOutputWait) // output that comes through gRPC would be lost with the connection
	}
	s.fail(errors.New("the plugin was unloaded"))
	<-s.closed
	return nil
}

// watch ends the session when its process does, and then cleans up.
func (s *session) watch() {
	defer s.cleanUp()
	select {
	case <-s.child.exited:
		_ = s.broke(nil)
	case <-s.ctx.Done():
	}
}

func (s *session) cleanUp() {
	defer close(s.closed)
	s.child.close() // first: go-plugin's own Kill would wait most of a minute for a stopped process
	s.client.Kill()
}
