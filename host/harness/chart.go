package harness

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
)

//go:embed *.html
var templates embed.FS

func render[T any](out io.Writer, name string, content T) error {
	layouts, err := template.ParseFS(templates, "*.html")
	if err != nil {
		return err
	}
	return layouts.ExecuteTemplate(out, name, content)
}

const chartWidth, chartHeight = 1000, 50

// Curve is a named line through points whose X rises.
type Curve struct {
	Name string
	X, Y []float64
}

// chart is a curve, scaled for drawing.
type chart struct {
	Name, Note  string
	Outline     string // of the area between the curve and zero
	Bottom, Top float64
	RuleHeights []float64
	Marks       []mark
}

// mark is an upright line.
type mark struct {
	X     float64
	Class string
}

// newChart draws a curve from X = 0 to end, with a level line at each of rules.
func newChart(curve Curve, end float64, rules ...float64) chart {
	shown := slices.Concat(curve.Y, rules, []float64{0})
	c := chart{Name: curve.Name, Bottom: slices.Min(shown), Top: slices.Max(shown)}
	height := func(y float64) float64 { return chartHeight * (1 - (y-c.Bottom)/max(c.Top-c.Bottom, 1e-9)) }
	for _, rule := range rules {
		c.RuleHeights = append(c.RuleHeights, height(rule))
	}
	if len(curve.X) == 0 {
		return c
	}
	var outline strings.Builder
	point := func(x, y float64) { fmt.Fprintf(&outline, "%.1f,%.1f ", chartWidth*x/end, height(y)) }
	point(0, 0)
	point(0, curve.Y[0])
	for i, x := range curve.X {
		point(x, curve.Y[i])
	}
	point(curve.X[len(curve.X)-1], 0)
	c.Outline = outline.String()
	return c
}

// WriteCurves writes a self-contained HTML page of curves that share an X axis, which has the given unit.
func WriteCurves(out io.Writer, title, unit string, curves []Curve) error {
	content := struct {
		Title, Unit string
		Ticks       []float64
		Charts      []chart
	}{Title: title, Unit: unit}
	curves = slices.DeleteFunc(slices.Clone(curves), func(c Curve) bool { return len(c.X) == 0 })
	end := 0.0
	for _, curve := range curves {
		end = max(end, slices.Max(curve.X))
	}
	for _, curve := range curves {
		c := newChart(curve, end)
		c.Note = fmt.Sprintf("; last %.3g", curve.Y[len(curve.Y)-1])
		content.Charts = append(content.Charts, c)
	}
	const intervals = 4
	for i := range intervals + 1 {
		content.Ticks = append(content.Ticks, end*float64(i)/intervals)
	}
	return render(out, "curves", content)
}
