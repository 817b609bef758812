package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"golang.org/x/time/rate"
	"google.golang.org/grpc"

	"github.com/dugout-bots/dugout/runtime/brain/wire"
	"github.com/dugout-bots/dugout/runtime/family"
	"github.com/dugout-bots/dugout/runtime/process/internal/pb"
)

const (
	// maxBatchLobbies keeps a batch within maxBatchBytes.
	maxBatchLobbies = 64
	maxBatchBytes   = 64 << 20
	// A fixed window spares each message the pings with which gRPC would size one.
	windowBytes = 4 << 20
	// maxTempPath leaves room for a socket's name, which may have only 104 bytes.
	maxTempPath = 36
)

// session is one life of a plugin's process.
type session struct {
	program *program
	ctx     context.Context // it ends with the process, and holds the cause
	cancel  context.CancelCauseFunc
	child   *child
	client  *plugin.Client
	brains  pb.BrainsClient
	waiting chan *instance
	line    chan *line // it holds the one line while that is free
	closed  chan struct{}
}

// line is the stream of decisions, and what its holder reuses.
type line struct {
	stream   pb.Brains_DecideClient
	deadline *time.Timer
	batch    []*instance
	request  pb.DecideRequest
}

func startSession(p *program) (*session, error) {
	temp := os.TempDir()
	if len(temp) > maxTempPath && runtime.GOOS != "windows" {
		temp = "/tmp"
	}
	dir, err := os.MkdirTemp(temp, "dugout-plugin-")
	if err != nil {
		return nil, err
	}
	s := &session{program: p, waiting: make(chan *instance), line: make(chan *line, 1), closed: make(chan struct{})}
	s.child = &child{session: s, limit: rate.NewLimiter(outputBytesPerSecond, outputBytesPerSecond), exited: make(chan struct{})}
	if s.child.family, err = family.New(dir); err != nil {
		return nil, err
	}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	stream, err := s.connect(dir)
	if err != nil {
		s.fail(err)
	}
	go s.watch()
	if err != nil {
		s.close()
		return nil, context.Cause(s.ctx)
	}
	deadline := s.failAfter(p.options.Timeout, "the plugin did not answer")
	deadline.Stop()
	s.line <- &line{stream: stream, deadline: deadline}
	return s, nil
}

func (s *session) connect(dir string) (pb.Brains_DecideClient, error) {
	path, err := s.program.install(dir)
	if err != nil {
		return nil, err
	}
	s.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: handshake, VersionedPlugins: map[int]plugin.PluginSet{wire.Version: {serviceName: &service{}}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		SkipHostEnv:      true, StartTimeout: startTimeout, UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: dir},
		GRPCDialOptions: []grpc.DialOption{grpc.WithStaticStreamWindowSize(windowBytes), grpc.WithStaticConnWindowSize(windowBytes)},
		Logger:          hclog.NewNullLogger(), SyncStdout: s.child, SyncStderr: s.child,
		RunnerFunc: func(_ hclog.Logger, asked *exec.Cmd, _ string) (runner.Runner, error) {
			s.child.cmd = exec.Command(path)
			s.child.cmd.Env = slices.Concat(s.program.options.Env, asked.Env)
			return s.child, nil
		},
	})
	deadline := s.failAfter(startTimeout, "the plugin did not start")
	defer deadline.Stop()
	connection, err := s.client.Client()
	if err != nil && s.child.cmd != nil && s.child.cmd.Process != nil {
		return nil, fmt.Errorf("it is not a Dugout plugin, or failed as it started%s: its main must call sdk.Serve", s.lastWords())
	} else if err != nil {
		return nil, fmt.Errorf("the plugin could not be run: %w", err)
	}
	s.brains = pb.NewBrainsClient(connection.(*plugin.GRPCClient).Conn)
	return s.brains.Decide(s.ctx, grpc.MaxCallRecvMsgSize(maxBatchBytes))
}

// fail kills the process. The first cause is the one that every caller sees.
func (s *session) fail(cause error) {
	s.cancel(cause)
	s.child.family.Kill()
}

func (s *session) failAfter(limit time.Duration, what string) *time.Timer {
	return time.AfterFunc(limit, func() { s.fail(fmt.Errorf("%s within %v, so its process was killed", what, limit)) })
}

// lastWords waits a moment for a dying process to finish saying why.
func (s *session) lastWords() string {
	select {
	case <-s.child.exited:
		time.Sleep(5 * time.Millisecond)
		return fmt.Sprintf(" (%v)%s", s.child.cmd.ProcessState, s.program.output.LastWords())
	case <-time.After(50 * time.Millisecond):
		return ""
	}
}

// broke ends the session after a failed call, and returns the cause.
func (s *session) broke(err error) error {
	if s.ctx.Err() == nil {
		if words := s.lastWords(); words != "" {
			err = errors.New("the plugin's process died" + words)
		}
		s.fail(err)
	}
	return context.Cause(s.ctx)
}

// close waits until nothing of a failed session is left.
func (s *session) close() { <-s.closed }

// watch ends the session when its process does, and then cleans up.
func (s *session) watch() {
	defer s.cleanUp()
	select {
	case <-s.child.exited:
		_ = s.broke(nil)
	case <-s.ctx.Done():
	}
}

// ask gets an instance its answers. Whichever caller finds the line free sends
// all the observations that are waiting, from any lobby, as one message.
func (s *session) ask(i *instance) error {
	select {
	case l := <-s.line:
		l.batch = s.gather(append(l.batch[:0], i))
		l.deadline.Reset(s.program.options.Timeout)
		s.exchange(l.stream, l.batch, &l.request)
		l.deadline.Stop()
		s.line <- l
	case s.waiting <- i:
	case <-s.ctx.Done():
		return context.Cause(s.ctx)
	}
	return <-i.done
}

func (s *session) gather(batch []*instance) []*instance {
	for len(batch) < maxBatchLobbies {
		select {
		case next := <-s.waiting:
			batch = append(batch, next)
		default:
			return batch
		}
	}
	return batch
}

func (s *session) exchange(stream pb.Brains_DecideClient, batch []*instance, request *pb.DecideRequest) {
	request.Questions = request.Questions[:0]
	for _, asker := range batch {
		request.Questions = append(request.Questions, asker.questions...)
	}
	var response *pb.DecideResponse
	err := stream.Send(request)
	if err == nil {
		response, err = stream.Recv()
	}
	answers := response.GetAnswers()
	if err == nil && len(answers) != len(request.Questions) {
		err = fmt.Errorf("the plugin gave %d answers to %d questions", len(answers), len(request.Questions))
	}
	if err != nil {
		err = s.broke(err)
	}
	for _, asker := range batch {
		if err == nil {
			asker.answers, answers = answers[:len(asker.questions)], answers[len(asker.questions):]
		}
		asker.done <- err
	}
}

func (s *session) cleanUp() {
	defer close(s.closed)
	s.child.family.Kill() // first: go-plugin's own Kill would wait most of a minute for a stopped process
	if s.child.handshake != nil {
		<-s.child.exited
		_ = s.child.handshake.Close()
		s.child.readers.Wait()
	}
	if s.client != nil {
		s.client.Kill()
	}
}
