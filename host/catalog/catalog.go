// Package catalog is a server's brains: what plugins/specs loads, under the names by which
// the network may know them. It is the lower level of the dugout command.
package catalog

import (
	"cmp"
	"log/slog"

	"github.com/dugout-bots/dugout/host/ladder"
	"github.com/dugout-bots/dugout/plugins/models"
	"github.com/dugout-bots/dugout/plugins/specs"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/seats"
)

// Options is optional throughout.
type Options struct {
	Models      string         // as for models.NewStore
	Plugins     string         // the folder from which specs that come over the network may load
	Ladder      *ladder.Table  // in place of the default betas of LadderBrain, or without one of Nexto
	LadderBrain brain.Spec     // what the tiers play
	Brains      brain.Registry // in-process brains besides the built-in ones
	Log         *slog.Logger
}

// Catalog is safe for concurrent use.
type Catalog struct {
	Models *models.Store
	Ladder ladder.Table

	plugins, weights *publicNames
	loader           *specs.Loader
}

// New returns a catalog. Close it after everything that it has loaded.
func New(options Options) *Catalog {
	c := &Catalog{Models: models.NewStore(options.Models), Ladder: ladder.For(cmp.Or(options.LadderBrain.Name, ladder.Model))}
	c.Models.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	c.plugins, c.weights = newPublicNames("./", options.Plugins), newPublicNames("", c.Models.Dir(), options.Plugins)
	if options.Ladder != nil {
		c.Ladder = *options.Ladder
	}
	c.loader = specs.New(specs.Options{
		Models: c.Models, Brains: options.Brains, TierBrain: options.LadderBrain, Betas: c.Ladder.Betas, Label: c.Label, Log: options.Log,
	})
	return c
}

// Close frees the loaders.
func (c *Catalog) Close() { c.loader.Close() }

// Names returns the brains that a spec may name without a path.
func (c *Catalog) Names() []string { return c.loader.Names() }

// Plugins returns the specs of the plugins in the plugins folder that Confine accepts.
func (c *Catalog) Plugins() (written []string) {
	for _, folder := range c.plugins.folders {
		for _, path := range specs.Plugins(folder) {
			spec := brain.Spec{Name: path}.String()
			if _, err := c.Confine(spec); err == nil {
				written = append(written, spec)
			}
		}
	}
	return written
}

// IsRLBot reports whether a spec names an RLBot bot, which is not a brain but drives from outside.
func IsRLBot(spec brain.Spec) bool { return specs.IsRLBot(spec) }

// Check returns the error that a spec's name has in store, without loading anything.
func (c *Catalog) Check(spec brain.Spec) error { return c.loader.Check(spec) }

// Load returns the assignment of a spec to a seat, in a team of the given size.
func (c *Catalog) Load(seat int, spec brain.Spec, teamSize int) (a seats.Assignment, err error) {
	return c.loader.Load(seat, spec, teamSize)
}

// Tiers returns the brain behind tier=T:brain=NAME, and its betas. With no name
// that is the configured one, or else Nexto if it is installed, or else homegrown.
func (c *Catalog) Tiers(name string) (brain.Spec, ladder.Table, error) {
	spec, betas, err := c.loader.Tiers(name)
	return spec, ladder.TableOf(betas), err
}

// Watch calls changed, on a goroutine of its own, whenever the path has come to lead to
// other content: by a write, a rename, a new folder or a changed symbolic link.
func (c *Catalog) Watch(path string, changed func()) (stop func()) {
	return c.loader.Watch(path, changed)
}
