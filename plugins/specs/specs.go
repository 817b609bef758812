// Package specs turns brain specs and tiers into loaded brains, through all three loaders.
// It is the lower level of plugins/bots and of the server's catalog. A game needs it
// only to share one Loader among its tables, or to add brains of its own.
package specs

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/dugout-bots/dugout/plugins/builtin"
	"github.com/dugout-bots/dugout/plugins/models"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/filestamp"
	"github.com/dugout-bots/dugout/runtime/process"
	"github.com/dugout-bots/dugout/runtime/seats"
	"github.com/dugout-bots/dugout/runtime/wasm"
)

// Options is optional throughout.
type Options struct {
	Models    *models.Store  // by default that of $DUGOUT_MODELS
	Brains    brain.Registry // in-process brains besides the built-in ones
	TierBrain brain.Spec     // what the tiers play
	// Betas gives those of TierBrain, or without one of Nexto, in place of the default ones.
	Betas func() Betas
	// Label gives what reports call a spec. By default that is the spec as written.
	Label func(brain.Spec) string
	Log   *slog.Logger
}

// Loader is safe for concurrent use.
type Loader struct {
	options   Options
	models    *models.Store
	brains    brain.Registry
	local     brain.Module
	guests    *wasm.Loader
	processes *process.Loader
	log       *slog.Logger
	notices   sync.Map // of those logged
	files     watcher
}

// New returns a loader. Close it after everything that it has loaded.
func New(options Options) *Loader {
	l := &Loader{options: options, models: options.Models, brains: builtin.Brains(), log: cmp.Or(options.Log, slog.New(slog.DiscardHandler))}
	l.files.files, l.files.loaded = map[string]*watchedFile{}, map[string]filestamp.Stamp{}
	if l.models == nil {
		l.models = models.NewStore("")
		l.models.Log = l.log
	}
	if options.Betas == nil {
		l.options.Betas = func() Betas { return DefaultBetas(cmp.Or(options.TierBrain.Name, TierModel)) }
	}
	if options.Label == nil {
		l.options.Label = brain.Spec.String
	}
	maps.Copy(l.brains, options.Brains)
	l.local = l.brains.Module(buildVersion(), l.models)

	guestOptions := wasm.Options{Networks: l.models, Log: l.log}
	if cache, err := os.UserCacheDir(); err == nil {
		guestOptions.CacheDir = filepath.Join(cache, "dugout", "wasm")
	}
	l.guests = wasm.NewLoader(guestOptions)
	env := []string{"DUGOUT_MODELS=" + l.models.Dir()}
	for _, name := range [...]string{"DUGOUT_NO_ASM", "DUGOUT_NO_AVX512", "SYSTEMROOT"} { // Windows opens no socket without the second
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	l.processes = process.NewLoader(process.Options{Env: env, Log: l.log})
	return l
}

// buildVersion stands for the code of the built-in brains. The start of a Go
// program holds its build ID, which is a hash of all the rest.
func buildVersion() string {
	start := make([]byte, 64<<10)
	path, _ := os.Executable() // without it, every build has the same version
	program, err := os.Open(path)
	if err == nil {
		_, _ = io.ReadFull(program, start)
		_ = program.Close()
	}
	return brain.ContentHash(start)
}

// Close frees the loaders.
func (l *Loader) Close() {
	l.files.close()
	_ = l.guests.Close() // nothing is left to lose
}

// Names returns the brains that a spec may name without a path.
func (l *Loader) Names() []string { return l.brains.Names() }

// IsRLBot reports whether a spec names an RLBot bot, which is not a brain but drives from outside.
func IsRLBot(spec brain.Spec) bool {
	return spec.IsPath() && strings.EqualFold(filepath.Ext(spec.Name), ".toml")
}

// Load returns the assignment of a spec to a seat, in a team of the given size.
func (l *Loader) Load(seat int, spec brain.Spec, teamSize int) (a seats.Assignment, err error) {
	if err := l.Check(spec); err != nil {
		return a, err
	}
	label := l.options.Label(spec)
	if name, isTier := strings.CutPrefix(spec.Name, "tier="); isTier {
		tier, _ := ParseTier(name)
		label = l.options.Label(brain.Spec{Name: "tier=" + tierNames[tier], Options: spec.Options})
		spec, err = l.resolveTier(tier, spec.Options, teamSize)
		if err != nil {
			return a, err
		}
	}
	a = seats.Assignment{Seat: seat, Module: l.local, Label: label, Spec: brain.Spec{Name: spec.Name, Options: brain.Options{}}}
	maps.Copy(a.Spec.Options, spec.Options)
	switch {
	case IsRLBot(spec):
		err = fmt.Errorf("%s is an RLBot bot, which can only play in a match", spec.Name)
	case !spec.IsPath() && spec.Options["brain"] != "":
		err = fmt.Errorf("%s: the option brain is only for a plugin that has several", spec)
	case !spec.IsPath():
		a.Spec.Options["brain"] = spec.Name
	default:
		a.Module, err = l.loadPlugin(spec.Name)
	}
	return a, err
}

func (l *Loader) loadPlugin(path string) (brain.Module, error) {
	l.files.noteLoad(path)
	if strings.EqualFold(filepath.Ext(path), ".wasm") {
		return l.guests.Load(path)
	}
	return l.processes.Load(path)
}
