// Package chart draws plain numbers as inline SVG, with gonum/plot.
//
// Any numbers and any text are safe to give: a point that its axes cannot hold
// is left out, and labels are shortened and escaped.
package chart

import (
	"html/template"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// One width suits two charts side by side, and one alone on a telephone.
const (
	width      = 440
	height     = 260
	rowHeight  = 26
	axisHeight = 52
)

// A Chart is marks on two axes.
type Chart struct {
	Title string
	// Note says how to read it.
	Note  string
	X, Y  Axis
	Marks []Mark
}

// Add puts marks on top of the earlier ones.
func (c *Chart) Add(marks ...Mark) { c.Marks = append(c.Marks, marks...) }

// Legend returns the first mark of each name that has something to show.
func (c *Chart) Legend() (keys []Mark) {
	for _, mark := range c.Marks {
		if mark.Name != "" && len(c.held(mark)) > 0 && !slices.ContainsFunc(keys, func(key Mark) bool { return key.Name == mark.Name }) {
			keys = append(keys, mark)
		}
	}
	return keys
}

// Empty reports whether there is nothing to draw but guides.
func (c *Chart) Empty() bool {
	return !slices.ContainsFunc(c.Marks, func(mark Mark) bool { return mark.Shape != Guide && len(c.held(mark)) > 0 })
}

// held returns the places of a mark's points, less each unit that has one off the axes.
func (c *Chart) held(mark Mark) (points plotter.XYs) {
	off := func(p Point) bool {
		return mark.Shape != Guide && (!c.X.holds(p.X) || !c.Y.holds(p.Y))
	}
	for unit := range slices.Chunk(mark.Points, mark.Shape.unit()) {
		if !slices.ContainsFunc(unit, off) {
			for _, p := range unit {
				points = append(points, plotter.XY{X: c.X.place(p.X), Y: c.Y.place(p.Y)})
			}
		}
	}
	return points
}

// SVG draws the chart without its title, note and legend, which a page can wrap.
func (c *Chart) SVG() (template.HTML, error) {
	p := plot.New()
	p.BackgroundColor = nil
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = gridColour, gridColour
	p.Add(grid)
	var xs, ys []float64
	for _, mark := range c.Marks {
		points := c.held(mark)
		for _, point := range points {
			xs, ys = append(xs, point.X), append(ys, point.Y)
		}
		if len(points) > 0 {
			p.Add(&drawing{mark, points})
		}
	}
	c.X.fit(&p.X, xs)
	if len(c.X.Names) == 0 {
		uncrowd(&p.X)
	}
	c.Y.fit(&p.Y, ys)
	tall := vg.Length(height)
	if c.Y.Rows {
		if tall = rowHeight; c.Y.Roomy {
			tall *= 2
		}
		tall = axisHeight + tall*vg.Length(len(c.Y.Names))
		p.Y.Scale, p.Y.Tick.Length = plot.InvertedScale{Normalizer: plot.LinearScale{}}, 0
	}
	canvas := vgsvg.New(width, tall)
	p.Draw(draw.Crop(draw.New(canvas), 2, -8, 2, -8))
	var svg strings.Builder
	if _, err := canvas.WriteTo(&svg); err != nil {
		return "", err
	}
	// The canvas has escaped all text. Its XML prologue has no place in a page.
	_, drawn, _ := strings.Cut(svg.String(), "<svg")
	return template.HTML("<svg" + drawn), nil
}

var (
	gridColour = color.Gray{Y: 0xE0}
	lineColour = color.Gray{Y: 0xB0}
	textColour = color.Gray{Y: 0x40}
	labelFont  = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 12}
)
