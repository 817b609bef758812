package config

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dugout-bots/dugout/runtime/brain"
	"github.com/dugout-bots/dugout/runtime/game"
)

// Each type here is read the same way from a flag and from TOML.

// Duration is a time in seconds, written as 300, "5m" or "5:00".
type Duration float64

const maxSeconds = 1000 * 3600

// Set implements pflag.Value.
func (d *Duration) Set(written string) error {
	seconds, ok := parseSeconds(strings.ReplaceAll(strings.ToLower(written), " ", ""))
	if !ok || !(seconds >= 0 && seconds <= maxSeconds) {
		return fmt.Errorf("%q is not a time from 0 to 1000 hours: write seconds (300), a duration (5m) or minutes and seconds (5:00)", written)
	}
	*d = Duration(seconds)
	return nil
}

func parseSeconds(written string) (seconds float64, ok bool) {
	if duration, err := time.ParseDuration(written); err == nil {
		return duration.Seconds(), true
	}
	parts := strings.Split(written, ":")
	for i, part := range parts {
		value, err := strconv.ParseFloat(part, 64)
		if err != nil || math.Signbit(value) || i > 0 && value >= 60 {
			return 0, false
		}
		seconds = 60*seconds + value
	}
	return seconds, len(parts) <= 3
}

// UnmarshalTOML implements toml.Unmarshaler.
func (d *Duration) UnmarshalTOML(value any) error { return d.Set(fmt.Sprint(value)) }

// UnmarshalJSON implements json.Unmarshaler.
func (d *Duration) UnmarshalJSON(value []byte) error { return d.Set(strings.Trim(string(value), `"`)) }

// Type implements pflag.Value.
func (*Duration) Type() string { return "time" }

func (d *Duration) String() string { return d.Time().String() }

// Time converts the duration.
func (d *Duration) Time() time.Duration { return time.Duration(float64(*d) * float64(time.Second)) }

// Ticks returns the nearest number of ticks.
func (d *Duration) Ticks() int64 { return int64(math.Round(float64(*d) * game.TickHz)) }

// Size is the cars of blue and of orange, written as 3 or "2v3". The zero value is not set.
type Size [2]int

// Set implements pflag.Value.
func (s *Size) Set(written string) error {
	blue, orange, uneven := strings.Cut(strings.ToLower(written), "v")
	if !uneven {
		orange = blue
	}
	for team, part := range [...]string{blue, orange} {
		cars, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil || cars < 1-team || cars < 1 && !uneven || cars > game.MaxTeamSize {
			return fmt.Errorf("a size of %q: expected 1 to %d cars a team, written as 3 or 2v3", written, game.MaxTeamSize)
		}
		s[team] = cars
	}
	return nil
}

// UnmarshalTOML implements toml.Unmarshaler.
func (s *Size) UnmarshalTOML(value any) error { return s.Set(fmt.Sprint(value)) }

// UnmarshalJSON implements json.Unmarshaler.
func (s *Size) UnmarshalJSON(value []byte) error { return s.Set(strings.Trim(string(value), `"`)) }

// Type implements pflag.Value.
func (*Size) Type() string { return "size" }

func (s *Size) String() string {
	if *s == (Size{}) {
		return ""
	}
	return fmt.Sprintf("%dv%d", s[0], s[1])
}

// Team is the specs of one side, written as a list or with commas between them.
type Team []brain.Spec

// Set implements pflag.Value.
func (t *Team) Set(written string) error { return t.parse(brain.SplitSpecs(written)) }

func (t *Team) parse(written []string) error {
	if len(written) == 0 || len(written) > game.MaxTeamSize {
		return fmt.Errorf("a team of %d: expected 1 to %d brains", len(written), game.MaxTeamSize)
	}
	*t = make(Team, len(written))
	for i := range written {
		var err error
		(*t)[i], err = brain.ParseSpec(written[i])
		if err != nil {
			return err
		}
	}
	return nil
}

// UnmarshalTOML implements toml.Unmarshaler.
func (t *Team) UnmarshalTOML(value any) error {
	list, isList := value.([]any)
	if !isList {
		return t.Set(fmt.Sprint(value))
	}
	written := make([]string, len(list))
	for i, item := range list {
		written[i] = fmt.Sprint(item)
	}
	return t.parse(written)
}

// Type implements pflag.Value.
func (*Team) Type() string { return "specs" }

func (t *Team) String() string {
	written := make([]string, len(*t))
	for i, spec := range *t {
		written[i] = spec.String()
	}
	return strings.Join(written, ",")
}

// Swap is a change of brain at a time of live play, written as SEAT@TIME=SPEC.
type Swap struct {
	Seat int
	At   Duration
	Spec brain.Spec
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Swap) UnmarshalText(written []byte) (err error) {
	seat, rest, hasTime := strings.Cut(string(written), "@")
	at, spec, hasSpec := strings.Cut(rest, "=")
	s.Seat, err = strconv.Atoi(strings.TrimSpace(seat))
	if err != nil || !hasTime || !hasSpec {
		return fmt.Errorf("the swap %q: write SEAT@TIME=SPEC, such as 0@60s=nexto", written)
	}
	if err := s.At.Set(at); err != nil {
		return err
	}
	s.Spec, err = brain.ParseSpec(spec)
	return err
}
