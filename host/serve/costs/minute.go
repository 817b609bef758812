package costs

import (
	"cmp"
	"slices"
	"time"

	"github.com/dugout-bots/dugout/runtime/seats"
)

// Minute is a copy of what a Log holds, from which figures can be worked out while the lobby plays on.
type Minute struct {
	// seconds has the oldest first. One in which no frame began has no frames.
	seconds [windowSeconds]second
	seats   [][]stintMinute // by seat, with the present one last
	spikes  []Spike         // the worst first
	age     time.Duration   // of the log
}

// stintMinute is a stint, with those of its samples that are in the minute.
type stintMinute struct {
	stint
	swapped bool // it is not the seat's first
	samples []sample
	// ends is, for each second, how many of the samples came by its end.
	ends [windowSeconds]int
}

// between returns the samples of the seconds from first to last.
func (s *stintMinute) between(first, last int) []sample {
	if first <= 0 {
		return s.samples[:s.ends[last]]
	}
	return s.samples[s.ends[first-1]:s.ends[last]]
}

// Spike is the worst frame of five seconds.
type Spike struct {
	ID         int64   `json:"id"`
	Tick       int64   `json:"tick"`
	SecondsAgo float64 `json:"seconds_ago"`
	// CostUS is the frame's own work and its decisions, or the budget of an answer that it missed if that is more.
	CostUS float64 `json:"cost_us"`
	// Seat is the one whose decision is at least half of that, and Brain its driver.
	Seat  *int   `json:"seat"`
	Brain string `json:"brain,omitempty"`
}

// Minute copies the minute up to now.
func (l *Log) Minute(now time.Time) *Minute {
	l.settle()
	m := &Minute{age: now.Sub(l.origin), spikes: []Spike{}}
	first := int64(m.age/time.Second) - windowSeconds + 1
	for i := range m.seconds {
		if number := first + int64(i); number >= 0 && l.seconds[number%windowSeconds].number == number {
			m.seconds[i] = l.seconds[number%windowSeconds]
		}
	}
	for seat := range l.seats {
		m.seats = append(m.seats, l.seats[seat].minute(l.sampleBounds(m, seat)))
	}
	for i := range l.spikes {
		if kept := &l.spikes[i]; kept.weight > 0 && now.Sub(kept.frame.Start) < windowSeconds*time.Second {
			m.spikes = append(m.spikes, kept.describe(now))
		}
	}
	slices.SortFunc(m.spikes, func(a, b Spike) int { return cmp.Compare(b.CostUS, a.CostUS) })
	return m
}

// sampleBounds returns the number of a seat's first sample in each second, and then its count of all.
func (l *Log) sampleBounds(m *Minute, seat int) (bounds [windowSeconds + 1]int64) {
	count := l.seats[seat].sampleCount
	bounds[windowSeconds] = count
	for i := windowSeconds - 1; i >= 0; i-- {
		bounds[i] = bounds[i+1]
		if m.seconds[i].frames > 0 {
			bounds[i] = max(l.firstSamples[m.seconds[i].number%windowSeconds][seat], count-int64(len(l.seats[seat].samples)))
		}
	}
	return bounds
}

func (s *seatLog) minute(bounds [windowSeconds + 1]int64) (stints []stintMinute) {
	for n := max(s.stintCount-keptStints, 0); n < s.stintCount; n++ {
		one := stintMinute{stint: s.stints[n%keptStints], swapped: n > 0}
		from, to := max(one.firstSample, bounds[0]), s.sampleCount
		if n+1 < s.stintCount {
			if to = s.stints[(n+1)%keptStints].firstSample; to <= from {
				continue
			}
		}
		one.samples = make([]sample, to-from)
		copied := copy(one.samples, s.samples[from%int64(len(s.samples)):])
		copy(one.samples[copied:], s.samples)
		for i := range one.ends {
			one.ends[i] = int(min(max(bounds[i+1], from), to) - from)
		}
		stints = append(stints, one)
	}
	return stints
}

func (s *spike) describe(now time.Time) Spike {
	described := Spike{
		ID: s.spell, Tick: s.frame.Tick, SecondsAgo: now.Sub(s.frame.Start).Seconds(), CostUS: microseconds(s.weight),
	}
	if i := slices.IndexFunc(s.frame.Notes, func(note seats.Note) bool { return note.Seat == s.seat }); i >= 0 {
		described.Seat, described.Brain = new(s.seat), s.frame.Notes[i].Brain
	}
	return described
}
