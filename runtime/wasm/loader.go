// Package wasm runs brains as WebAssembly guests under wazero.
//
// A guest has no files, network, environment or real clock. Its memory and call
// depth are capped, and it runs on fuel, so a runaway stops at the same point on
// every machine.
package wasm

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tetratelabs/wazero"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/internal/shared"
	"github.com/dugout-bots/dugout/runtime/pluginlog"
	"github.com/dugout-bots/dugout/runtime/wasm/internal/meter"
)

// Limits of a guest. A unit of fuel is at most 64 instructions, 64 bytes moved,
// or 64 multiply-adds of a network.
const (
	maxModuleBytes = 32 << 20
	maxMemoryPages = 1024 // 64 MiB
	decisionFuel   = 4_000_000
	setupFuel      = 50_000_000

	cachedModules = 24
)

// Options is what guests are given.
type Options struct {
	Networks brain.Networks // may be nil
	// CacheDir keeps compiled code between runs. With "" there is no cache.
	CacheDir string
	Log      *slog.Logger // receives what guests print
}

// Loader compiles each version of a plugin once. It is safe for concurrent use.
type Loader struct {
	options  Options
	compiled shared.Set[*program]

	start   sync.Once
	runtime wazero.Runtime
	err     error
}

// NewLoader returns a loader, which does nothing until the first Load.
func NewLoader(options Options) *Loader { return &Loader{options: options} }

func (l *Loader) startRuntime() {
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(maxMemoryPages)
	if l.options.CacheDir != "" {
		pruneCache(l.options.CacheDir)
		// Without a usable cache, plugins only load more slowly.
		if cache, err := wazero.NewCompilationCacheWithDir(l.options.CacheDir); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	l.runtime = wazero.NewRuntimeWithConfig(context.Background(), config)
	l.err = errors.Join(addSystem(l.runtime), addNetworks(l.runtime))
}

// pruneCache keeps the newest entries, because every rebuild of a plugin adds one.
func pruneCache(dir string) {
	paths, _ := filepath.Glob(filepath.Join(dir, "wazero-*", "*"))
	ages := map[string]int64{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			ages[path] = info.ModTime().Unix()
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return int(ages[b] - ages[a]) })
	for _, path := range paths[min(len(paths), cachedModules):] {
		_ = os.Remove(path)
	}
}

// Load meters and compiles the module in a file, which may take seconds the first time.
func (l *Loader) Load(path string) (brain.Module, error) {
	if _, err := shared.Stat(path, maxModuleBytes); err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if l.start.Do(l.startRuntime); l.err != nil {
		return nil, l.err
	}
	version := brain.ContentHash(content)
	p, release, err := l.compiled.Acquire(version, func() (*program, error) {
		code, err := l.compile(content)
		return &program{l, code, version, pluginlog.New(l.options.Log, filepath.Base(path), version)}, err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return handle{p, release}, nil
}

func (l *Loader) compile(content []byte) (code wazero.CompiledModule, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the module could not be compiled: %v", cause)
		}
	}()
	metered, err := meter.Instrument(content, setupFuel)
	if err != nil {
		return nil, err
	}
	if code, err = l.runtime.CompileModule(context.Background(), metered); err != nil {
		return nil, fmt.Errorf("the module is not valid, or wants more than %d MiB of memory: %w", maxMemoryPages/16, err)
	}
	if err := l.checkContract(code); err != nil {
		return nil, errors.Join(err, code.Close(context.Background()))
	}
	return code, nil
}

// Close frees the runtime. Close every module first.
func (l *Loader) Close() error {
	if l.start.Do(func() { l.err = errors.New("the loader is closed") }); l.runtime == nil {
		return nil
	}
	return l.runtime.Close(context.Background())
}

// program is one compiled version.
type program struct {
	loader  *Loader
	code    wazero.CompiledModule
	version string
	output  *pluginlog.Writer
}

func (p *program) Loader() brain.Loader { return brain.Wazero }
func (p *program) Version() string      { return p.version }
func (p *program) Close() error         { return p.code.Close(context.Background()) }

type handle struct {
	*program
	release func() error
}

func (h handle) Close() error { return h.release() }
