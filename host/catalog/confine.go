package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/dugout-bots/dugout/runtime/brain"
)

// Confine reads a spec that came over the network. A plugin must be in the
// plugins folder, and weights there or among the models.
func (c *Catalog) Confine(written string) (brain.Spec, error) {
	spec, err := brain.ParseSpec(written)
	if err != nil {
		return spec, err
	}
	if spec.IsPath() {
		if c.plugins == "" {
			return spec, errors.New("this server loads no plugins: start it with --plugins DIR")
		}
		if spec.Name, err = inside(spec.Name, c.plugins); err != nil {
			return spec, err
		}
	}
	if weights := spec.Options["weights"]; weights != "" {
		if spec.Options["weights"], err = inside(weights, c.Models.Dir(), c.plugins); err != nil {
			return spec, err
		}
	}
	return spec, c.Check(spec)
}

// label gives a spec as Confine would take it, so that viewers do not learn the server's paths.
func (c *Catalog) label(spec brain.Spec) string {
	shorten := func(path, prefix string, dirs ...string) string {
		for _, dir := range dirs {
			if root, err := filepath.Abs(dir); err == nil && dir != "" {
				if within, ok := strings.CutPrefix(path, root+string(filepath.Separator)); ok {
					return prefix + filepath.ToSlash(within)
				}
			}
		}
		return path
	}
	shown := brain.Spec{Name: shorten(spec.Name, "./", c.plugins), Options: maps.Clone(spec.Options)}
	if weights := spec.Options["weights"]; weights != "" {
		shown.Options["weights"] = shorten(weights, "", c.Models.Dir(), c.plugins)
	}
	return shown.String()
}

// inside returns the path of name in the first folder that has it. No absolute
// path, "..", or symbolic link may lead out, not even from within a named folder.
func inside(name string, dirs ...string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q is outside the server's folders: give a relative path without \"..\"", name)
	}
	for _, dir := range dirs {
		if _, err := os.Lstat(filepath.Join(dir, name)); dir == "" || err != nil {
			continue
		}
		if err := staysIn(dir, filepath.ToSlash(filepath.Clean(name))); err != nil {
			return "", fmt.Errorf("%q leads outside the server's folders, or cannot be read", name)
		}
		return filepath.Abs(filepath.Join(dir, name))
	}
	return "", fmt.Errorf("there is no %q in the server's folders", name)
}

func staysIn(dir, name string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return fs.WalkDir(root.FS(), name, func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			_, err = root.Stat(path)
		}
		return err
	})
}
