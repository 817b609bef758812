package models

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dugout-bots/dugout/plugins/checkpoint"
	"github.com/dugout-bots/dugout/plugins/homegrown"
	"github.com/dugout-bots/dugout/plugins/internal/perceptron"
	"github.com/dugout-bots/dugout/plugins/models/internal/roblox"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/text/tomlfile"
)

// source is a model's tensors, with what else is known of them.
type source struct {
	roblox.Bundle
	files []stamp
}

// stamp tells whether a file has changed.
type stamp struct {
	path string
	info fs.FileInfo // nil if it did not exist
}

func stampOf(path string) stamp {
	info, _ := os.Stat(path)
	return stamp{path, info}
}

func (s stamp) current() bool {
	now := stampOf(s.path).info
	if now == nil || s.info == nil {
		return now == nil && s.info == nil
	}
	return now.Size() == s.info.Size() && now.ModTime().Equal(s.info.ModTime())
}

func readSource(m Model, path string) (source, error) {
	if path == "" {
		bundle, err := readHomegrown(homegrown.Shipped())
		return source{Bundle: bundle}, err
	}
	if found := stampOf(path); found.info != nil && found.info.IsDir() {
		manifest := stampOf(filepath.Join(path, roblox.ManifestFile))
		bundle, err := roblox.Read(path)
		if err == nil && bundle.Model != m.Name {
			err = fmt.Errorf("%s holds the chunks of %q, not of %s", path, bundle.Model, m.Name)
		}
		return source{bundle, []stamp{manifest}}, err
	}
	var from source
	if m.Name == own.Name {
		settingsPath := strings.TrimSuffix(path, filepath.Ext(path)) + ".toml"
		if strings.EqualFold(filepath.Ext(path), ".toml") {
			settingsPath = path
		}
		from.files = append(from.files, stampOf(settingsPath))
		var err error
		if from.Settings, path, err = readSettings(settingsPath, path); err != nil {
			return from, err
		}
	}
	from.files = append(from.files, stampOf(path))
	content, err := readCheckpoint(path)
	if err != nil {
		return from, err
	}
	if m == builtIn {
		from.Bundle, err = readHomegrown(content)
	} else {
		from.Source = brain.ContentHash(content)
		from.Tensors, err = checkpoint.Read(content)
	}
	if err != nil {
		return from, fmt.Errorf("%s: %w", path, err)
	}
	return from, nil
}

// readSettings returns an MLP's settings and the path of its checkpoint. Without
// a file they are those of rlgym-ppo's example.
func readSettings(path, weights string) (settings, checkpointPath string, err error) {
	written := struct {
		Weights string `toml:"weights"`
		perceptron.Settings
	}{Weights: "PPO_POLICY.pt", Settings: perceptron.Known["karma"]}
	file, err := tomlfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) && path != weights {
		return written.String(), weights, nil
	} else if err != nil {
		return "", "", err
	}
	const unset = -1 << 31
	written.DelayTicks = unset
	if err := tomlfile.Decode(file, &written); err != nil {
		return "", "", err
	}
	if written.DelayTicks == unset {
		written.DelayTicks = min(written.EveryTicks-1, brain.MaxDelayTicks)
	}
	if key, err := written.Check(); err != nil {
		return "", "", file.At(err, key)
	}
	if path == weights {
		if weights = written.Weights; !filepath.IsAbs(weights) {
			weights = filepath.Join(filepath.Dir(path), weights)
		}
	}
	return written.String(), weights, nil
}

func readCheckpoint(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading weights: %w", err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file: expected a checkpoint", path)
	case info.Size() > checkpoint.MaxBytes:
		return nil, fmt.Errorf("%s is too large for a checkpoint: %d MiB, and the limit is %d", path, info.Size()>>20, checkpoint.MaxBytes>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content := make([]byte, info.Size())
	_, err = io.ReadFull(file, content)
	return content, err
}
