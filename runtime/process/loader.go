// Package process runs brains as child processes, through go-plugin and gRPC.
//
// A process plugin cannot crash the host, but it is not sandboxed: it can do
// whatever the host's user can. Run code that you do not trust under package wasm.
package process

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/internal/shared"
	"github.com/dugout-bots/dugout/runtime/pluginlog"
)

//go:generate buf generate

const (
	maxBinaryBytes = 512 << 20
	startTimeout   = 4 * time.Second // also for attaching a brain, which may load weights
	defaultTimeout = 2 * time.Second
)

// Options is what plugins are given.
type Options struct {
	// Env is a plugin's whole environment, as KEY=value.
	Env []string
	// Timeout is how long a batch may take before the process is killed; 2 s if 0.
	Timeout time.Duration
	Log     *slog.Logger // receives what plugins print
}

// Loader runs one process for each version of a plugin. It is safe for concurrent use.
type Loader struct {
	options  Options
	programs shared.Set[*program]
}

// NewLoader returns a loader.
func NewLoader(options Options) *Loader {
	if options.Timeout == 0 {
		options.Timeout = defaultTimeout
	}
	return &Loader{options: options}
}

// Load takes a private copy of an executable, so that its file may be rebuilt
// while it plays. The process starts with the first instance.
func (l *Loader) Load(path string) (brain.Module, error) {
	info, err := shared.Stat(path, maxBinaryBytes)
	if err != nil {
		return nil, err
	}
	binary, version, err := copyOf(path)
	if err != nil {
		return nil, err
	}
	used := false
	p, release, err := l.programs.Acquire(version, func() (*program, error) {
		err := checkExecutable(binary, info.Mode())
		used = err == nil
		name := filepath.Base(path)
		return &program{options: l.options, name: name, version: version, binary: binary, output: pluginlog.New(l.options.Log, name, version)}, err
	})
	if !used {
		discard(binary)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return handle{p, release}, nil
}

// copyOf returns the content in a file that, where the system allows, has no name to leave behind.
func copyOf(path string) (binary *os.File, version string, err error) {
	original, err := os.Open(path)
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = original.Close() }()
	if binary, err = os.CreateTemp("", "dugout-copy-"); err != nil {
		return nil, "", err
	}
	_ = os.Remove(binary.Name())
	sum := sha256.New()
	if _, err := io.Copy(io.MultiWriter(binary, sum), io.LimitReader(original, maxBinaryBytes)); err != nil {
		discard(binary)
		return nil, "", err
	}
	return binary, hex.EncodeToString(sum.Sum(nil))[:len(brain.ContentHash(nil))], nil
}

func discard(binary *os.File) {
	_ = binary.Close()
	_ = os.Remove(binary.Name())
}

// program is one version of a plugin, and its process if that is running.
type program struct {
	options       Options
	name, version string
	binary        *os.File
	output        *pluginlog.Writer

	mu        sync.Mutex
	session   *session
	instances uint64
}

func (p *program) Loader() brain.Loader { return brain.GoPlugin }
func (p *program) Version() string      { return p.version }

func (p *program) Open() (brain.Instance, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.session != nil && p.session.ctx.Err() != nil {
		p.session.close()
		p.session = nil
	}
	if p.session == nil {
		var err error
		if p.session, err = startSession(p); err != nil {
			return nil, err
		}
	}
	p.instances++
	return &instance{session: p.session, id: p.instances, done: make(chan error, 1)}, nil
}

func (p *program) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.session != nil {
		p.session.fail(errors.New("the plugin was unloaded"))
		p.session.close()
	}
	discard(p.binary)
	return nil
}

type handle struct {
	*program
	release func() error
}

func (h handle) Close() error { return h.release() }
