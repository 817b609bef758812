package wasm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tetratelabs/wazero"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/wasm/internal/fuel"
)

// largeModuleBytes takes about a tenth of a second to compile. Smaller modules do not queue.
const largeModuleBytes = 256 << 10

// compiling bounds the memory and the cores that large modules' compilers take from the frames.
var compiling = make(chan struct{}, max(2, runtime.GOMAXPROCS(0)/2))

// compiled is a module's code, in a runtime of its own, so that it shares no lock or cache entry with another.
type compiled struct {
	runtime wazero.Runtime
	cache   wazero.CompilationCache // may be nil
	code    wazero.CompiledModule
}

func compile(module []byte, cacheDir string) (*compiled, error) {
	instrumented, err := fuel.Instrument(module, setupFuel)
	if err != nil {
		return nil, err
	}
	c, err := compileWithCache(instrumented, cacheDir)
	if err != nil {
		return nil, err
	}
	if err := c.checkContract(); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// compileWithCache returns an error only from a try without the cache, so the module is never blamed for it.
func compileWithCache(module []byte, cacheDir string) (*compiled, error) {
	entry := cacheEntry(filepath.Join(cacheDir, brain.ContentHash(module)))
	if cacheDir != "" && entry.whole() {
		entry.markUsed()
		c, err := compileIn(string(entry), module)
		if err == nil {
			return c, nil
		}
	}
	if len(module) >= largeModuleBytes {
		compiling <- struct{}{}
		defer func() { <-compiling }()
	}
	if cacheDir != "" {
		c, err := compileInto(entry, module)
		if err == nil {
			return c, nil
		}
	}
	return compileIn("", module)
}

func compileInto(entry cacheEntry, module []byte) (*compiled, error) {
	draft, err := entry.draft()
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(draft) }()
	c, err := compileIn(draft, module)
	if err == nil {
		entry.replaceWith(draft)
	}
	return c, err
}

// compileIn has wazero keep its code in dir, unless that is "".
func compileIn(dir string, module []byte) (*compiled, error) {
	c, config := &compiled{}, wazero.NewRuntimeConfig().WithMemoryLimitPages(maxMemoryPages)
	if dir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(dir)
		if err != nil {
			return nil, err
		}
		c.cache, config = cache, config.WithCompilationCache(cache)
	}
	c.runtime = wazero.NewRuntimeWithConfig(context.Background(), config)
	if err := c.load(module); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *compiled) load(module []byte) (err error) {
	defer func() {
		cause := recover()
		if cause != nil {
			err = fmt.Errorf("the module could not be compiled: %v", cause)
		}
	}()
	c.code, err = c.runtime.CompileModule(context.Background(), module)
	if err != nil {
		return fmt.Errorf("the module is not valid, or wants more than %d MiB of memory: %w", maxMemoryPages/16, err)
	}
	return errors.Join(addSystem(c.runtime), addNetworks(c.runtime), addAssemblyScript(c.runtime))
}

func (c *compiled) Close() error {
	err := c.runtime.Close(context.Background())
	if c.cache != nil {
		return errors.Join(err, c.cache.Close(context.Background()))
	}
	return err
}
