package train

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"
)

// The files of a run. All but the checkpoint are written again from it.
const (
	checkpointFile = "checkpoint.dugout-run"
	PolicyFile     = "policy.safetensors"
	bestFile       = "best.safetensors"
	tableFile      = "curves.csv"
	PageFile       = "curves.html"
	lockFile       = ".dugout-lock"
)

// halfWrittenPrefix starts the name under which atomicwriter prepares a file.
const halfWrittenPrefix = ".tmp-"

// folder is a run's --out, which one process holds at a time.
type folder struct {
	dir  string
	lock *flock.Flock
}

// openFolder takes a folder that is new, empty or a run's. The system frees it when the process ends, however that happens.
func openFolder(dir string) (*folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--out must be a folder: %w", err)
	}
	if !holdsRun(dir) {
		for _, entry := range entries {
			if name := entry.Name(); !strings.HasPrefix(name, ".") {
				return nil, fmt.Errorf("%s holds %s and no training run: give --out a new or empty folder", dir, name)
			}
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	f := &folder{dir, flock.New(filepath.Join(dir, lockFile))}
	taken, err := f.lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !taken {
		return nil, fmt.Errorf("another run is training in %s: stop it, or choose another --out", dir)
	}
	return f, nil
}

func holdsRun(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, checkpointFile))
	return err == nil
}

// tidy removes what killed runs left half written.
func (f *folder) tidy() {
	entries, _ := os.ReadDir(f.dir) // they only waste room
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), halfWrittenPrefix) {
			_ = os.Remove(f.path(entry.Name()))
		}
	}
}

func (f *folder) close() { _ = f.lock.Unlock() }

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

// load returns the run's checkpoint, or nil if it is new.
func (f *folder) load() (*checkpoint, error) {
	file, err := os.ReadFile(f.path(checkpointFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	c, err := decodeCheckpoint(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path(checkpointFile), err)
	}
	return c, nil
}

// write replaces a file whole or not at all.
func (f *folder) write(name string, content []byte) error {
	if err := atomicwriter.WriteFile(f.path(name), content, 0o644); err != nil {
		return fmt.Errorf("saving %s: %w", f.path(name), err)
	}
	return nil
}

func (f *folder) saveCheckpoint(c *checkpoint) error {
	state, err := c.encode()
	if err != nil {
		return err
	}
	return f.write(checkpointFile, state)
}

func (f *folder) savePolicies(c *checkpoint) error {
	return errors.Join(f.write(PolicyFile, c.Policy), f.write(bestFile, c.Best))
}

func (f *folder) saveCurves(c *checkpoint) error {
	var table, page bytes.Buffer
	ratings := ratingColumns(c.Rows)
	if err := errors.Join(writeTable(&table, ratings, c.Rows), writePage(&page, filepath.Base(f.dir), ratings, c.Rows)); err != nil {
		return err
	}
	return errors.Join(f.write(tableFile, table.Bytes()), f.write(PageFile, page.Bytes()))
}
