package train

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"github.com/dugout-bots/dugout/host/measure"
	"github.com/dugout-bots/dugout/host/train/internal/ppo"
)

// Row is a point on the learning curves.
type Row struct {
	Steps   int64   // of this run
	Seconds float64 // spent playing and learning, in all
	ppo.Measures
	// Means over the cars of self-play; the rates are for each car.
	Reward, Speed, Boost, Airborne                                     float64
	TouchesPerMinute, GoalsPerMinute, FlipsPerMinute, FiringsPerMinute float64
	// Scores is nil unless matches were played here.
	Scores *Scores
}

func newRow(steps int64, seconds float64, played counts, learned ppo.Measures) Row {
	count := float64(max(played.steps, 1))
	minutes := count * float64(stepSeconds) / 60
	return Row{
		Steps: steps, Seconds: seconds, Measures: learned,
		Reward: played.reward / count, Speed: played.speed / count, Boost: played.boost / count,
		Airborne:         float64(played.airborne) / count,
		TouchesPerMinute: float64(played.touches) / minutes, GoalsPerMinute: float64(played.goals) / minutes,
		FlipsPerMinute: float64(played.flips) / minutes, FiringsPerMinute: float64(played.firings) / minutes,
	}
}

// column is one curve. A row may have no value for it.
type column struct {
	name string
	of   func(*Row) (value float64, known bool)
}

func always(name string, of func(*Row) float64) column {
	return column{name, func(r *Row) (float64, bool) { return of(r), true }}
}

func goalShare(name string, of func(*Scores) Goals) column {
	return column{name, func(r *Row) (float64, bool) {
		if r.Scores == nil {
			return 0, false
		}
		g := of(r.Scores)
		return float64(g.For) / float64(g.For+g.Against), g != Goals{}
	}}
}

// ratingColumns come first on the page, and last in the table, where they were added.
func ratingColumns(rows []Row) []column {
	return []column{rating("rating_1v1", rows, duel), rating("rating_3v3", rows, teamMatch)}
}

func rating(name string, rows []Row, size int) column {
	ratings := rate(rows, size)
	return column{name, func(r *Row) (float64, bool) {
		elo, known := ratings[r.Steps]
		return elo, known
	}}
}

// plainColumns keep their order, so that a spreadsheet's references stand.
var plainColumns = []column{
	goalShare("goal_share_scripted_1v1", func(s *Scores) Goals { return s.Scripted1v1 }),
	goalShare("goal_share_scripted_3v3", func(s *Scores) Goals { return s.Scripted3v3 }),
	goalShare("goal_share_best_1v1", func(s *Scores) Goals { return s.Best1v1 }),
	always("reward", func(r *Row) float64 { return r.Reward }),
	always("touches_per_minute", func(r *Row) float64 { return r.TouchesPerMinute }),
	always("goals_per_minute", func(r *Row) float64 { return r.GoalsPerMinute }),
	always("flips_per_minute", func(r *Row) float64 { return r.FlipsPerMinute }),
	always("abilities_per_minute", func(r *Row) float64 { return r.FiringsPerMinute }),
	always("car_speed", func(r *Row) float64 { return r.Speed }),
	always("boost", func(r *Row) float64 { return r.Boost }),
	always("entropy", func(r *Row) float64 { return r.Entropy }),
	always("divergence", func(r *Row) float64 { return r.Divergence }),
	always("clipped", func(r *Row) float64 { return r.Clipped }),
	always("value_error", func(r *Row) float64 { return r.ValueError }),
	always("airborne", func(r *Row) float64 { return r.Airborne }),
	goalShare("goal_share_best_3v3", func(s *Scores) Goals { return s.Best3v3 }),
}

func writeTable(out io.Writer, ratings []column, rows []Row) error {
	columns := slices.Concat(plainColumns, ratings)
	records := [][]string{{"steps", "seconds"}}
	for _, c := range columns {
		records[0] = append(records[0], c.name)
	}
	for i := range rows {
		record := []string{strconv.FormatInt(rows[i].Steps, 10), strconv.FormatFloat(rows[i].Seconds, 'f', 1, 64)}
		for _, c := range columns {
			cell := ""
			if value, known := c.of(&rows[i]); known {
				cell = strconv.FormatFloat(value, 'g', 4, 64)
			}
			record = append(record, cell)
		}
		records = append(records, record)
	}
	return csv.NewWriter(out).WriteAll(records)
}

func writePage(out io.Writer, name string, ratings []column, rows []Row) error {
	columns := slices.Concat(ratings, plainColumns)
	curves := make([]measure.Curve, len(columns))
	for i, c := range columns {
		curves[i].Name = c.name
		for at := range rows {
			if value, known := c.of(&rows[at]); known {
				curves[i].X, curves[i].Y = append(curves[i].X, float64(rows[at].Steps)/stepsPerMillion), append(curves[i].Y, value)
			}
		}
	}
	return measure.WriteCurves(out, "Learning curves of "+name, "millions of steps", curves)
}
