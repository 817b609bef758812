package process

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/time/rate"

	"github.com/dugout-bots/dugout/runtime/brain/wire"
	"github.com/dugout-bots/dugout/runtime/family"
)

// outputBytesPerSecond bounds the host's work. A plugin that prints more waits, and so runs late.
const outputBytesPerSecond = 256 << 10

// child is a plugin's process. It is go-plugin's runner, so that starting and killing are ours.
type child struct {
	session   *session
	family    *family.Family
	cmd       *exec.Cmd
	limit     *rate.Limiter
	handshake *io.PipeReader
	exited    chan struct{}
	readers   sync.WaitGroup
}

// install writes the private binary into dir.
func (p *program) install(dir string) (string, error) {
	// A process forked meanwhile would hold the file open for writing, and it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	path := filepath.Join(dir, p.name)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
	if err != nil {
		return "", err
	}
	if _, err = io.Copy(file, io.NewSectionReader(p.binary, 0, maxBinaryBytes)); err != nil {
		_ = file.Close()
		return "", err
	}
	return path, file.Close()
}

func (c *child) Start(context.Context) error {
	// The pipes are ours rather than exec's, whose Wait would close them with the last words unread.
	var ours, theirs [2]*os.File
	for i := range ours {
		var err error
		if ours[i], theirs[i], err = os.Pipe(); err != nil {
			return err
		}
		defer func() { _ = theirs[i].Close() }()
		context.AfterFunc(c.session.ctx, func() { _ = ours[i].Close() })
	}
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = nil, theirs[0], theirs[1]
	if _, err := c.cmd.StdinPipe(); err != nil { // it closes when the host ends, however that happens
		return err
	}
	if err := c.family.Start(c.cmd); err != nil {
		return err
	}
	handshake, found := io.Pipe()
	c.handshake = handshake
	c.readers.Go(func() { c.findHandshake(ours[0], found) })
	c.readers.Go(func() { _, _ = io.Copy(c, ours[1]) })
	go func() {
		_ = c.cmd.Wait()
		close(c.exited)
	}()
	return nil
}

// Write logs the plugin's output, no faster than the limit.
func (c *child) Write(p []byte) (int, error) {
	_, _ = c.session.program.output.Write(p)
	_ = c.limit.WaitN(c.session.ctx, min(len(p), outputBytesPerSecond)) // it fails only once the process is dead
	return len(p), nil
}

var handshakePattern = regexp.MustCompile(`1\|(\d{1,9})\|(unix|tcp)\|.*\n`)

// findHandshake gives go-plugin its one line. Anything else, such as a print in
// an init function, would fail the start; here it is just output.
func (c *child) findHandshake(stdout io.Reader, found *io.PipeWriter) {
	lines := bufio.NewReader(stdout)
	for {
		line, err := lines.ReadSlice('\n')
		if at := handshakePattern.FindSubmatchIndex(line); at != nil {
			version, _ := strconv.Atoi(string(line[at[2]:at[3]]))
			if err := wire.CheckVersion(version); err != nil {
				c.session.fail(err)
			} else {
				_, _ = found.Write(line[at[0]:])
			}
			break
		}
		if _, _ = c.Write(line); err != nil && len(line) < lines.Size() {
			break
		}
	}
	_ = found.Close()
	_, _ = io.Copy(c, lines)
}

func (c *child) Stdout() io.ReadCloser           { return c.handshake }
func (c *child) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (c *child) Name() string                    { return c.session.program.name }
func (c *child) Diagnose(context.Context) string { return "" }

func (c *child) ID() string {
	if c.cmd.Process == nil {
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
