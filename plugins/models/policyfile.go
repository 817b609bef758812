package models

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dugout-bots/dugout/plugins/internal/perceptron"
	"github.com/dugout-bots/dugout/runtime/text/tomlfile"
)

// policyFile is an MLP's settings file.
type policyFile struct {
	Weights    string   `toml:"weights"`
	SharedHead string   `toml:"shared_head"`
	Statistics string   `toml:"statistics"`
	Layers     []string `toml:"layers"`
	perceptron.Written
}

// noFile, as shared_head or statistics, says not to use what lies beside the weights.
const noFile = "none"

func isPolicyFile(path string) bool { return strings.EqualFold(filepath.Ext(path), ".toml") }

// findPolicyFile takes a settings file, or a checkpoint that may have one of the same name.
func findPolicyFile(path string) (described policyFile, files []stamp, err error) {
	if isPolicyFile(path) {
		files = []stamp{stampOf(path)}
		described, err = readPolicyFile(path)
		return described, files, err
	}
	beside := strings.TrimSuffix(path, filepath.Ext(path)) + ".toml"
	files = []stamp{stampOf(beside)}
	described, err = readPolicyFile(beside)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	described.Weights = path
	return described, files, err
}

// NamedFiles returns the files that the settings of an MLP's weights name, for a host
// that confines what it reads. Settings that cannot be read name none, and do not load.
func NamedFiles(weights string) []string {
	described, _, err := findPolicyFile(weights)
	if err != nil {
		return nil
	}
	named := []string{described.Weights, described.SharedHead, described.Statistics}
	return slices.DeleteFunc(named, func(path string) bool { return path == "" || path == noFile || path == weights })
}

// readPolicyFile returns checked settings, whose paths no longer depend on the file's folder.
func readPolicyFile(path string) (policyFile, error) {
	file, err := tomlfile.Read(path)
	if err != nil {
		return policyFile{}, err
	}
	described := policyFile{Weights: "PPO_POLICY.pt"}
	if err := tomlfile.Decode(file, &described); err != nil {
		return policyFile{}, err
	}
	if key, err := described.Check(); err != nil {
		return policyFile{}, file.At(err, key)
	}
	resolve := func(named *string) {
		if !filepath.IsAbs(*named) {
			*named = filepath.Join(filepath.Dir(path), *named)
		}
	}
	resolve(&described.Weights)
	for _, optional := range []*string{&described.SharedHead, &described.Statistics} {
		if strings.EqualFold(*optional, noFile) {
			*optional = noFile
		} else if *optional != "" {
			resolve(optional)
		}
	}
	return described, nil
}
