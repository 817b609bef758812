package harness

import (
	_ "embed" // for the page's template
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"
)

//go:embed page.html
var pageSource string

type page struct {
	Title string
	Certificate
	Maps      []mapView
	Timelines []timelineView
}

type mapView struct {
	Name, Colour string
	Cells        []cellView
}

type cellView struct {
	X, Y    int
	Opacity string
}

type timelineView struct {
	Seed    uint64
	Minutes float64
	Goals   []goalView
	Lines   []lineView
}

type goalView struct {
	X    float64
	Team string
}

// lineView is a chart 1000 wide and 50 high.
type lineView struct {
	Name, Points string
	Top, LimitY  float64
}

// WritePage writes a self-contained HTML page of the verdicts, heat maps and timelines.
func WritePage(out io.Writer, title string, runs []*Tally, limits Limits) error {
	layout, err := template.New("page").Parse(pageSource)
	if err != nil {
		return err
	}
	p := page{Title: title, Certificate: Judge(runs, limits)}
	for layer, name := range [...]string{"blue", "orange", "ball"} {
		p.Maps = append(p.Maps, mapView{Name: name, Colour: name, Cells: heatCells(runs, layer)})
	}
	for _, run := range runs {
		p.Timelines = append(p.Timelines, timeline(run, limits))
	}
	return layout.Execute(out, p)
}

func heatCells(runs []*Tally, layer int) (cells []cellView) {
	counts := make([]float64, heatRows*heatCols)
	for _, run := range runs {
		for i := range counts {
			counts[i] += float64(run.heat[layer][i/heatCols][i%heatCols])
		}
	}
	// Kickoffs make a few cells far hotter than the rest, so full colour is the 99th percentile.
	full := max(slices.Sorted(slices.Values(counts))[len(counts)*99/100], 1)
	for i, count := range counts {
		if count > 0 { // seen from above with orange's goal at the top, +x is on the left
			cells = append(cells, cellView{heatCols - 1 - i%heatCols, heatRows - 1 - i/heatCols, fmt.Sprintf("%.2f", math.Pow(min(count/full, 1), 0.75))})
		}
	}
	return cells
}

func timeline(run *Tally, limits Limits) timelineView {
	const width, height = 1000, 50
	view := timelineView{Seed: run.Seed, Minutes: run.Minutes()}
	for _, g := range run.goals {
		view.Goals = append(view.Goals, goalView{width * float64(g.liveTick) / float64(run.liveTicks), g.team.String()})
	}
	for _, m := range limits.measures() {
		if m.key == "invalid_states" {
			continue
		}
		values, top := make([]float64, len(run.bins)), max(m.high, 1e-3)
		for i := range run.bins {
			quality := run.bins[i].quality()
			values[i] = m.of(&quality)
			top = max(top, values[i])
		}
		var points strings.Builder
		for i, value := range values {
			for edge := i; edge <= i+1; edge++ {
				fmt.Fprintf(&points, "%.1f,%.1f ", width*float64(edge)/float64(len(values)), height*(1-value/top))
			}
		}
		view.Lines = append(view.Lines, lineView{m.key, points.String(), top, height * (1 - m.high/top)})
	}
	return view
}
