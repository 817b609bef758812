// Package search finds, by trials, which of the settings that fit a checkpoint play best.
package search

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dugout-bots/dugout/plugins/internal/perceptron"
)

// Trial returns the scores of settings in the episodes from first to before end.
// An episode starts the same whatever the settings, so scores compare in pairs.
type Trial func(settings perceptron.Settings, first, end int) ([]float64, error)

// Leads are in standard errors of the paired difference in score.
const (
	sureLead   = 3
	likelyLead = 2
	// Most settings are hopeless, and show it in this many episodes.
	screeningEpisodes = 12
	hopelessLead      = 4
)

// playableScore is the least mean score of a policy that goes for the ball. Below
// it, differences between settings show only which kind of aimless is luckier.
const playableScore = 0.4

// Tried is one combination of settings, with its score in each episode that it played.
type Tried struct {
	Settings perceptron.Settings
	Scores   []float64
}

// Mean returns the mean score.
func (t *Tried) Mean() float64 {
	mean, _ := meanAndError(t.Scores)
	return mean
}

func meanAndError(samples []float64) (mean, standardError float64) {
	count := float64(len(samples))
	for _, x := range samples {
		mean += x / count
	}
	var squares float64
	for _, x := range samples {
		squares += float64((x - mean) * (x - mean))
	}
	return mean, math.Sqrt(squares / count / max(count-1, 1))
}

// leadOver compares the episodes that both have played.
func (t *Tried) leadOver(other *Tried) float64 {
	differences := make([]float64, min(len(t.Scores), len(other.Scores)))
	for i := range differences {
		differences[i] = t.Scores[i] - other.Scores[i]
	}
	mean, standardError := meanAndError(differences)
	const leastError = 0.01 // a steady difference this small is still no evidence
	return mean / max(standardError, leastError)
}

// Result is the outcome of a search.
type Result struct {
	Best     *Tried
	Playable bool              // if not, Best is just the usual settings
	Tried    []*Tried          // in the order in which they were
	Verdicts map[string]string // by key, how sure each open setting is
}

type search struct {
	Result
	fit      *perceptron.Fit
	trial    Trial
	episodes int
}

// Run tries every combination of the settings that shape the input and the
// output, with the usual timing, and then every timing of the best.
func Run(fit *perceptron.Fit, episodes int, trial Trial) (*Result, error) {
	s := &search{Result: Result{Verdicts: map[string]string{}}, fit: fit, trial: trial, episodes: episodes}
	timing := slices.Index(perceptron.UncertainKeys, perceptron.KeyEveryTicks)
	best := fit.Usual()
	for _, keys := range [][]string{perceptron.UncertainKeys[:timing], perceptron.UncertainKeys[timing:]} {
		tried, err := s.playAll(s.combinations(best, keys))
		if err != nil {
			return nil, err
		}
		s.Playable = bestOf(tried).Mean() >= playableScore
		if !s.Playable {
			s.keepUsual()
			break
		}
		for _, key := range keys {
			tried = s.decide(key, tried)
		}
		s.Best, best = tried[0], tried[0].Settings
	}
	return &s.Result, nil
}

func (s *search) keepUsual() {
	s.Best = s.Tried[0]
	for _, key := range perceptron.UncertainKeys {
		if len(s.fit.Variants(s.Best.Settings, key)) > 1 {
			s.Verdicts[key] = "unsure: only the usual value"
		}
	}
}

// combinations varies a run of the uncertain keys, and gives later ones their usual values.
func (s *search) combinations(from perceptron.Settings, keys []string) []perceptron.Settings {
	all := []perceptron.Settings{from}
	for _, key := range perceptron.UncertainKeys[slices.Index(perceptron.UncertainKeys, keys[0]):] {
		var next []perceptron.Settings
		for _, settings := range all {
			variants := s.fit.Variants(settings, key)
			if !slices.Contains(keys, key) {
				variants = variants[:1]
			}
			next = append(next, variants...)
		}
		all = next
	}
	return all
}

func (s *search) playAll(combinations []perceptron.Settings) (all []*Tried, err error) {
	for _, settings := range combinations {
		known := slices.IndexFunc(s.Tried, func(t *Tried) bool { return t.Settings == settings })
		if known < 0 {
			known, s.Tried = len(s.Tried), append(s.Tried, &Tried{Settings: settings})
		}
		all = append(all, s.Tried[known])
		if err := s.extend(s.Tried[known], min(screeningEpisodes, s.episodes)); err != nil {
			return nil, err
		}
	}
	leader := bestOf(all)
	hopeful := slices.DeleteFunc(slices.Clone(all), func(t *Tried) bool { return leader.leadOver(t) >= hopelessLead })
	for _, t := range hopeful {
		if err := s.extend(t, s.episodes); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (s *search) extend(t *Tried, episodes int) error {
	if len(t.Scores) >= episodes {
		return nil
	}
	scores, err := s.trial(t.Settings, len(t.Scores), episodes)
	t.Scores = append(t.Scores, scores...)
	return err
}

// bestOf prefers those that were played for longest, and then the first.
func bestOf(tried []*Tried) *Tried {
	best := tried[0]
	for _, t := range tried {
		if len(t.Scores) > len(best.Scores) || len(t.Scores) == len(best.Scores) && t.Mean() > best.Mean() {
			best = t
		}
	}
	return best
}

// decide chooses a key's value, each judged by its best combination, and returns
// the combinations that have it. The likeliest value stays unless another clearly beats it.
func (s *search) decide(key string, tried []*Tried) []*Tried {
	having := func(value string) []*Tried {
		return slices.DeleteFunc(slices.Clone(tried), func(t *Tried) bool { return t.Settings.Value(key) != value })
	}
	var rivals []*Tried // the best of each value, from the likeliest
	for _, variant := range s.fit.Variants(tried[0].Settings, key) {
		rivals = append(rivals, bestOf(having(variant.Value(key))))
	}
	if len(rivals) == 1 {
		return tried
	}
	leader, needed := bestOf(rivals), float64(sureLead)
	if key == perceptron.KeyObservation || key == perceptron.KeyPadding { // authors differ most on these
		needed = likelyLead
	}
	chosen := rivals[slices.IndexFunc(rivals, func(t *Tried) bool { return leader.leadOver(t) < needed })]
	s.Verdicts[key] = verdict(key, chosen, rivals)
	return having(chosen.Settings.Value(key))
}

func verdict(key string, chosen *Tried, rivals []*Tried) string {
	least := math.Inf(1)
	var level []string
	for _, rival := range rivals {
		if rival == chosen {
			continue
		}
		lead := chosen.leadOver(rival)
		least = min(least, lead)
		if lead < likelyLead {
			level = append(level, strings.Trim(rival.Settings.Value(key), `"`))
		}
	}
	switch {
	case least >= sureLead:
		return "sure: every other value plays worse"
	case least >= likelyLead:
		return "likely: every other value plays a little worse"
	}
	return fmt.Sprintf("unsure: the trials cannot tell it from the less usual %s", strings.Join(level, " or "))
}
