package models

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/dugout-bots/dugout/runtime/brain"
)

// ErrNotInstalled is the cause when a model's file is not in the store.
var ErrNotInstalled = errors.New("not installed")

// Store is a folder of checkpoints. It implements brain.Networks, loads each
// file once, and is safe for concurrent use.
type Store struct {
	dir string

	mu     sync.Mutex
	loaded map[[2]string]*loaded // by model and path
}

// NewStore returns the store in dir. With "", that is $DUGOUT_MODELS, or else
// dugout/models in the user's cache folder.
func NewStore(dir string) *Store {
	if dir == "" {
		dir = os.Getenv("DUGOUT_MODELS")
	}
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			cache = "."
		}
		dir = filepath.Join(cache, "dugout", "models")
	}
	return &Store{dir: dir, loaded: map[[2]string]*loaded{}}
}

// Dir returns the folder.
func (s *Store) Dir() string { return s.dir }

// Path returns where the model is, or would be, installed.
func (s *Store) Path(m Model) string { return filepath.Join(s.dir, m.File) }

// Open implements brain.Networks. weights may name a checkpoint, a folder of
// Roblox chunks or, for "mlp", a settings file. A file that has changed is read again.
func (s *Store) Open(model, weights string) (brain.Network, error) {
	m, path, err := s.locate(model, weights)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	key := [2]string{m.Name, path}
	if known := s.loaded[key]; known != nil && known.current() {
		return known.open(), nil
	}
	from, err := readSource(m, path)
	if err != nil {
		return nil, err
	}
	fresh, err := load(m, from)
	if err != nil {
		return nil, fmt.Errorf("%s as %s: %w", cmp.Or(path, "the built-in file"), m.Name, err)
	}
	s.loaded[key] = fresh
	return fresh.open(), nil
}

func (s *Store) locate(model, weights string) (m Model, path string, err error) {
	if m, err = Find(model); err != nil {
		return m, "", err
	}
	if weights != "" {
		path, err = filepath.Abs(weights)
		return m, path, err
	}
	if m == builtIn {
		return m, "", nil
	}
	if m.File == "" {
		return m, "", errors.New("mlp needs its weights: write mlp:weights=PPO_POLICY.pt, or mlp:weights=policy.toml")
	}
	if _, err := os.Stat(s.Path(m)); errors.Is(err, fs.ErrNotExist) {
		return m, "", fmt.Errorf("%s is %w: there is no %s; %s", m.Name, ErrNotInstalled, s.Path(m), m.InstallCommand())
	}
	return m, s.Path(m), nil
}
