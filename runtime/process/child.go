package process

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/time/rate"

	"github.com/dugout-bots/dugout/runtime/brain/wire"
	"github.com/dugout-bots/dugout/runtime/family"
	"github.com/dugout-bots/dugout/runtime/pluginlog"
)

// outputBytesPerSecond bounds the host's work, unless the log is verbose. A plugin that prints more waits, and so runs late.
const outputBytesPerSecond = 256 << 10

// child is a plugin's process. It is go-plugin's runner, so that starting and killing are ours.
type child struct {
	session *session
	family  *family.Family
	path    string
	env     []string
	cmd     *exec.Cmd // nil until it has started
	exited  chan struct{}

	pipes      []*os.File // our ends of its standard output and error
	handshake  *io.PipeReader
	limit      *rate.Limiter
	stderr     *pluginlog.Writer
	outputRead chan struct{} // closed when both pipes have ended
	// A go-plugin server may send its standard output and error through gRPC instead.
	relayed    [2]relay
	hasRelayed atomic.Bool
}

func newChild(s *session, members *family.Family, path string) *child {
	c := &child{
		session: s, family: members, path: path, exited: make(chan struct{}), outputRead: make(chan struct{}),
		limit: rate.NewLimiter(outputBytesPerSecond, outputBytesPerSecond), stderr: s.program.output.Stream(),
	}
	if s.program.verbose {
		c.limit.SetLimit(rate.Inf)
	}
	for i := range c.relayed {
		c.relayed[i] = relay{c, s.program.output.Stream()}
	}
	return c
}

func (c *child) Start(context.Context) error {
	// The pipes are ours rather than exec's, whose Wait would close them with the last words unread.
	var theirs [2]*os.File
	for i := range theirs {
		reader, writer, err := os.Pipe()
		if err != nil {
			return hostError(err)
		}
		defer func() { _ = writer.Close() }()
		c.pipes, theirs[i] = append(c.pipes, reader), writer
	}
	if err := c.run(theirs[0], theirs[1]); err != nil {
		return err
	}
	handshake, found := io.Pipe()
	c.handshake = handshake
	var readers sync.WaitGroup
	readers.Go(func() { c.readStdout(bufio.NewReader(c.pipes[0]), found) })
	readers.Go(func() { c.logLines(bufio.NewReader(c.pipes[1]), c.stderr) })
	go func() {
		readers.Wait()
		close(c.outputRead)
	}()
	go func() {
		_ = c.cmd.Wait()
		close(c.exited)
	}()
	return nil
}

// run starts the executable. A new one may be busy for a moment: a process that
// was forked while it was being written holds it open until that one has started.
func (c *child) run(stdout, stderr *os.File) error {
	const maxTries, pause = 200, 5 * time.Millisecond
	for try := 1; ; try++ {
		cmd := exec.Command(c.path)
		cmd.Env, cmd.Stdout, cmd.Stderr = c.env, stdout, stderr
		if _, err := cmd.StdinPipe(); err != nil { // it closes when the host ends, however that happens
			return hostError(err)
		}
		err := c.family.Start(cmd)
		if err == nil {
			c.cmd = cmd
		}
		if !errors.Is(err, syscall.ETXTBSY) || try == maxTries {
			return err
		}
		time.Sleep(pause)
	}
}

var handshakePattern = regexp.MustCompile(`1\|(\d{1,9})\|(unix|tcp)\|.*\n`)

// readStdout gives go-plugin its one line. Anything else, such as a print in
// an init function, would fail the start; here it is just output.
func (c *child) readStdout(lines *bufio.Reader, found *io.PipeWriter) {
	// A process that left the family may keep the pipe open after the plugin is killed.
	context.AfterFunc(c.session.ctx, func() { _ = found.Close() })
	log := c.session.program.output.Stream()
	for more := true; more; {
		line, err := lines.ReadSlice('\n')
		at := handshakePattern.FindSubmatchIndex(line)
		if at == nil {
			_, _ = log.Write(line)
			c.throttle(len(line))
			more = err == nil || errors.Is(err, bufio.ErrBufferFull)
			continue
		}
		version, _ := strconv.Atoi(string(line[at[2]:at[3]]))
		if err := wire.CheckVersion(version); err != nil {
			c.session.fail(err)
		} else {
			_, _ = found.Write(line[at[0]:])
		}
		break
	}
	_ = found.Close()
	c.logLines(lines, log)
}

func (c *child) logLines(lines *bufio.Reader, log *pluginlog.Writer) {
	defer log.Flush()
	for {
		line, err := lines.ReadSlice('\n')
		logLine(log, line)
		c.throttle(len(line))
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}

// throttle waits until the plugin may print more.
func (c *child) throttle(bytes int) {
	_ = c.limit.WaitN(c.session.ctx, min(bytes, outputBytesPerSecond)) // it fails only once the process is dead
}

// relay logs output that comes through gRPC.
type relay struct {
	child *child
	log   *pluginlog.Writer
}

func (r relay) Write(p []byte) (int, error) {
	r.child.hasRelayed.Store(true)
	r.child.throttle(len(p))
	return r.log.Write(p)
}

// close kills the process, and logs the output that it left in the pipes.
func (c *child) close() {
	c.family.Kill()
	if c.cmd != nil {
		<-c.exited
		closedWithin(c.outputRead, time.Second) // a process that left the family may keep a pipe open
	}
	for _, pipe := range c.pipes {
		_ = pipe.Close()
	}
	if c.cmd != nil {
		<-c.outputRead
	}
	for _, relay := range c.relayed {
		relay.log.Flush()
	}
}

func (c *child) Stdout() io.ReadCloser           { return c.handshake }
func (c *child) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (c *child) Name() string                    { return c.session.program.name }
func (c *child) Diagnose(context.Context) string { return "" }

func (c *child) ID() string {
	if c.cmd == nil {
		return ""
	}
	return fmt.Sprint(c.cmd.Process.Pid)
}

func (c *child) Wait(context.Context) error {
	<-c.exited
	return nil
}

func (c *child) Kill(context.Context) error {
	c.family.Kill()
	return nil
}

func (c *child) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}
func (c *child) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
