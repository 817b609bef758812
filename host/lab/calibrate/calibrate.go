// Package calibrate measures a brain's curve by playing matches, and fits the ladder's scale to a game's own
// players. docs/ladder.md gives the methods. Its API may change.
package calibrate

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/dugout-bots/dugout/host/config"
	"github.com/dugout-bots/dugout/host/runner"
	"github.com/dugout-bots/dugout/plugins/catalog"
	"github.com/dugout-bots/dugout/plugins/ladder"
	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
	"github.com/dugout-bots/dugout/runtime/text"
)

// Plan is a calibration.
type Plan struct {
	// Settings gives the rules, and the number of matches in each team size. Its teams are not used.
	Settings  config.Play
	TeamSizes []int
	Brain     brain.Spec // by default the settings' own
	// Against is a brain whose curve ships, to play besides the scripted one, or "none". By default it is
	// homegrown, unless the Brain's own curve ships.
	Against string
}

// Result is a [ladder] table, and how it was measured.
type Result struct {
	Plan
	Version string
	Curves  []Curve // for each of the TeamSizes
}

// Run plays the brain at many handicaps against itself and against brains of known strength, and fits one curve
// to all the matches of each team size.
func Run(ctx context.Context, plan Plan, options runner.Options) (*Result, error) {
	version, err := plan.settle(options.Catalog)
	if err != nil {
		return nil, runner.BadInput(err)
	}
	result, r := &Result{Plan: plan, Version: version}, run{Plan: plan, options: options}
	for _, teamSize := range plan.TeamSizes {
		curve, err := trace(plan.Settings.Matches, ladder.ShippedElo(plan.Against, teamSize),
			func(duels []*duel) error {
				return r.play(ctx, teamSize, duels)
			})
		if err != nil {
			return nil, err
		}
		if curve.Goals == 0 { // the curve would be the fit's first guess
			return nil, &runner.Invalid{Reason: fmt.Sprintf("nobody scored in %s, so nothing was measured: play more or longer matches",
				ladder.SizeName(teamSize))}
		}
		result.Curves = append(result.Curves, curve)
	}
	if now, _ := options.Catalog.Version(plan.Brain); now != result.Version {
		return nil, &runner.Invalid{Reason: fmt.Sprintf("%s changed from version %s to %s",
			plan.Brain, result.Version, now)}
	}
	return result, nil
}

const nobody = "none"

// settle fills in the defaults, checks the brains, and returns the version of the one to measure.
func (p *Plan) settle(brains *catalog.Catalog) (version string, err error) {
	if p.Brain.Name == "" {
		p.Brain = p.Settings.Ladder.Own()
	}
	if p.Against = strings.ToLower(p.Against); p.Against == "" {
		p.Against = ladder.Homegrown
		if ladder.ShippedElo(p.Brain.String(), 1) != nil {
			p.Against = nobody
		}
	}
	if p.Against != nobody {
		known := new(ladder.Table).Curve(p.Against, 1)
		if known == nil {
			return "", text.Unknown("brain to calibrate against", p.Against,
				[]string{ladder.Homegrown, ladder.Nexto, nobody})
		}
		installed, err := brains.Version(brain.Spec{Name: p.Against})
		if err != nil {
			return "", err
		} else if p.Against == ladder.Nexto && installed != known.Version {
			return "", fmt.Errorf("the installed %s is version %s, and its curve is of %s",
				p.Against, installed, known.Version)
		}
	}
	if err := brains.CheckLadderBrain(p.Brain); err != nil {
		return "", err
	}
	return brains.Version(p.Brain)
}

type run struct {
	Plan
	options runner.Options
	played  int
}

// play has a match for each entry of duels, and counts its goals there. Each entry changes sides.
func (r *run) play(ctx context.Context, teamSize int, duels []*duel) error {
	first, total := r.played, len(r.TeamSizes)*r.Settings.Matches
	return runner.Run(ctx, r.options, runner.Series{
		Count: len(duels), Workers: r.Settings.Workers,
		Match: func(index int) *runner.Match {
			var teams [2]config.Team
			for i, s := range duels[index].sides {
				teams[(index+i)%2] = config.Team{r.specOf(s)}
			}
			m := &runner.Match{Settings: r.Settings.Match}
			s := &m.Settings
			s.Blue, s.Orange, s.Size, s.Seed = teams[0], teams[1], config.Size{teamSize, teamSize},
				s.Seed+uint64(first+index)
			s.Overtime, s.MaxScore = false, 0 // only the rates of goals count, so a match keeps to its length
			return m
		},
		Take: func(index int, result *runner.Result) bool {
			d := duels[index]
			for i := range d.goals {
				d.goals[i] += float64(result.Score[game.Team((index+i)%2)])
			}
			d.seconds += float64(r.Settings.Length)
			r.played++
			r.options.Report(float64(r.played)/float64(total), ladder.SizeName(teamSize))
			return true
		},
	})
}

func (r *run) specOf(s side) brain.Spec {
	switch s.who {
	case scripted:
		return brain.Spec{Name: "scripted"}
	case reference:
		return ladder.Weakened(s.handicap).Of(brain.Spec{Name: r.Against})
	}
	return ladder.Weakened(s.handicap).Of(r.Brain)
}

// WriteTable writes the result as TOML.
func (r *Result) WriteTable(to io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "[ladder]\nbrain = %q\n", r.Brain)
	if r.Version != "" {
		fmt.Fprintf(&out, "version = %q\n", r.Version)
	}
	out.WriteString("\n# The lead in Elo over the scripted brain, at even steps of the handicap from 0 " +
		"to 1.\n[ladder.elo]\n")
	against := "itself and scripted"
	if r.Against != nobody {
		against = "itself, scripted and " + r.Against
	}
	for i, c := range r.Curves {
		fmt.Fprintf(&out, "# %d matches of %s against %s, from seed %d, with %d goals.\n# Standard "+
			"errors: %s\n%s = [%s]\n",
			r.Settings.Matches, &r.Settings.Length, against, r.Settings.Seed+uint64(i*r.Settings.Matches), c.Goals,
			list(c.Errors), ladder.SizeName(r.TeamSizes[i]), list(c.Elo))
	}
	_, err := io.WriteString(to, out.String())
	return err
}

// WriteSummary says what range each curve has, and how sure it is.
func (r *Result) WriteSummary(to io.Writer) {
	for i, c := range r.Curves {
		teamSize := r.TeamSizes[i]
		rating := func(point int) string {
			elo, margin := c.Elo[point], 2*c.Errors[point]
			return fmt.Sprintf("%.0f (%.0f to %.0f)",
				ladder.RatingOf(elo, teamSize), ladder.RatingOf(elo-margin, teamSize),
				ladder.RatingOf(elo+margin, teamSize))
		}
		fmt.Fprintf(to, "%s: ratings from %s to %s, with 95%% intervals.\n",
			ladder.SizeName(teamSize), rating(steps), rating(0))
		if c.Goals < enoughGoals {
			fmt.Fprintf(to, "Its %d goals are too few to rely on: play more or longer matches, for at least %d.\n",
				c.Goals, enoughGoals)
		}
	}
}

// enoughGoals puts each end of a curve within about 150 points.
const enoughGoals = 1000

func list(numbers []float64) string {
	written := make([]string, len(numbers))
	for i, x := range numbers {
		written[i] = fmt.Sprint(int(math.Round(x)))
	}
	return strings.Join(written, ", ")
}
