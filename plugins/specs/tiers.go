package specs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/dugout-bots/dugout/plugins/models"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/text"
)

// TierCount is the number of tiers.
const TierCount = 9

var tierNames = [TierCount]string{"E", "D", "C", "B", "A", "S", "SS", "SSS", "God"}

// TierNames returns the tiers, weakest first.
func TierNames() [TierCount]string { return tierNames }

// ParseTier returns the place in TierNames of a name in any letter case.
func ParseTier(name string) (int, error) {
	for tier, valid := range tierNames {
		if strings.EqualFold(strings.TrimSpace(name), valid) {
			return tier, nil
		}
	}
	return 0, text.Unknown("tier", name, tierNames[:])
}

// Unless another brain is chosen, the tiers play TierModel if it is installed, and otherwise OwnTierModel.
const (
	TierModel    = "nexto"
	OwnTierModel = "homegrown"
)

// Tiers returns the brain behind tier=T:brain=NAME, and its betas. With no name
// that is the configured one, or else Nexto if it is installed, or else homegrown.
func (l *Loader) Tiers(name string) (brain.Spec, Betas, error) {
	if name == "" {
		name = cmp.Or(l.options.TierBrain.Name, l.defaultLadderModel())
	}
	spec, betas := brain.Spec{Name: strings.ToLower(name)}, DefaultBetas(strings.ToLower(name))
	switch {
	case strings.EqualFold(name, l.options.TierBrain.Name):
		spec, betas = l.options.TierBrain, l.options.Betas()
	case l.brains[spec.Name] == nil:
		return spec, betas, text.Unknown("brain for a tier", name, l.Names())
	case spec.Name == TierModel && l.options.TierBrain.Name == "":
		betas = l.options.Betas()
	}
	if spec.Name == "scripted" || strings.HasPrefix(spec.Name, "tier=") || IsRLBot(spec) || spec.Options["beta"] != "" {
		return spec, betas, errors.New(spec.String() + " cannot make a ladder: the tiers need a brain whose beta they can set, such as homegrown")
	}
	return spec, betas, l.Check(spec)
}

func (l *Loader) defaultLadderModel() string {
	model, _ := models.Find(TierModel) // it is a known one
	if _, err := os.Stat(l.models.Path(model)); errors.Is(err, os.ErrNotExist) {
		return OwnTierModel
	}
	return TierModel
}

// resolveTier returns the spec that plays a tier with the given options, in a team of the given size.
func (l *Loader) resolveTier(tier int, options brain.Options, teamSize int) (brain.Spec, error) {
	name := options["brain"]
	if name == "" && l.options.TierBrain.Name == "" && options["weights"] != "" {
		name = TierModel // which then needs no installing
	}
	behind, betas, err := l.Tiers(name)
	if err != nil {
		return behind, err
	}
	if options["beta"] != "" {
		return behind, fmt.Errorf("a tier has its own beta: write %s:beta=%s to choose one", behind.Name, options["beta"])
	}
	spec := brain.Spec{Name: behind.Name, Options: brain.Options{"beta": betas.Option(tier, teamSize)}}
	maps.Copy(spec.Options, behind.Options)
	for key, value := range options {
		if key != "brain" {
			spec.Options[key] = value
		}
	}
	shipped := spec.Name == TierModel || spec.Name == OwnTierModel && spec.Options["weights"] == ""
	if borrowed := DefaultBetas(OwnTierModel); !shipped && borrowed.Option(0, teamSize) == betas.Option(0, teamSize) {
		_, repeated := l.notices.LoadOrStore(spec.Name, true)
		if !repeated {
			l.log.Warn("these tiers are not calibrated, so their ratings do not hold: run `dugout ladder calibrate --brain SPEC`",
				"brain", behind.String(), "team_size", teamSize)
		}
	}
	return spec, nil
}
