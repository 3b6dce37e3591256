package chart

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Point is in the units of the axes.
type Point struct{ X, Y float64 }

// A Mark is points that are drawn alike. One with a Name is in the legend.
type Mark struct {
	Name   string
	Shape  Shape
	Colour Colour
	Points []Point
	// Text stands beside each of a Label's points.
	Text string
}

// A Shape says how points are drawn.
type Shape string

// The shapes. Spans, boxes, regions and bands take their points in pairs.
const (
	Specks  Shape = "specks"
	Dots    Shape = "dots"
	Rings   Shape = "rings"
	Line    Shape = "line"
	Steps   Shape = "steps"
	Label   Shape = "label"
	Spans   Shape = "spans"   // from one end to the other
	Boxes   Shape = "boxes"   // between opposite corners
	Regions Shape = "regions" // the same, but pale
	Band    Shape = "band"    // through a low and a high point at each place
	Guide   Shape = "guide"
)

func (s Shape) unit() int {
	if s == Spans || s == Boxes || s == Regions || s == Band {
		return 2
	}
	return 1
}

// Across returns a guide at a height.
func Across(y float64) Mark {
	return Mark{Shape: Guide, Colour: Ink, Points: []Point{{math.Inf(-1), y}, {math.Inf(1), y}}}
}

// Upright returns a guide at a place.
func Upright(x float64) Mark {
	return Mark{Shape: Guide, Colour: Ink, Points: []Point{{x, math.Inf(-1)}, {x, math.Inf(1)}}}
}

// A Colour is red, green and blue.
type Colour uint32

// The hues are Okabe and Ito's, which colour-blind readers can tell apart.
const (
	Blue   Colour = 0x0072B2
	Orange Colour = 0xE69F00
	Green  Colour = 0x009E73
	Red    Colour = 0xD55E00
	Grey   Colour = 0x8A929B
	Ink    Colour = 0x333A42
)

var series = [...]Colour{Blue, Orange, Green, 0xCC79A7, Red, 0x56B4E9, Ink, 0xB8A800}

// Hues is how many series have a colour of their own.
const Hues = len(series)

// Hue returns the colour of the i-th series.
func Hue(i int) Colour {
	if i >= Hues {
		return Grey
	}
	return series[i]
}

// Hex spells the colour for a style sheet.
func (c Colour) Hex() string { return fmt.Sprintf("#%06X", uint32(c)) }

func (c Colour) with(opacity float64) color.Color {
	return color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), uint8(255 * opacity)}
}

// A drawing is a mark as the library plots it.
type drawing struct {
	Mark
	points plotter.XYs
}

// Plot implements plot.Plotter.
func (d *drawing) Plot(c draw.Canvas, p *plot.Plot) {
	stroke := draw.LineStyle{Color: d.Colour.with(1), Width: 2}
	scatter := func(glyph draw.GlyphDrawer, radius vg.Length, opacity float64) {
		(&plotter.Scatter{XYs: d.points, Color: d.Colour.with(opacity), Radius: radius, Shape: glyph}).Plot(c, p)
	}
	switch d.Shape {
	case Specks:
		scatter(draw.CircleGlyph{}, 2.2, 0.5)
	case Dots:
		scatter(draw.CircleGlyph{}, 3.4, 1)
	case Rings:
		scatter(ringGlyph{}, 3.2, 1)
	case Line:
		(&plotter.Line{XYs: d.points, LineStyle: stroke}).Plot(c, p)
	case Steps:
		(&plotter.Line{XYs: d.points, LineStyle: stroke, StepStyle: plotter.PostStep}).Plot(c, p)
	case Label:
		style := p.X.Tick.Label
		style.Color, style.XAlign, style.YAlign = stroke.Color, draw.XLeft, draw.YBottom
		x, y := p.Transforms(&c)
		c.FillText(style, vg.Point{X: x(d.points[0].X) + 4, Y: y(d.points[0].Y) + 3}, shorten(d.Text, 20))
	case Guide:
		stroke.Width, stroke.Dashes = 0.8, []vg.Length{4, 3}
		ends := slices.Clone(d.points)
		for i, end := range ends {
			ends[i] = plotter.XY{X: max(p.X.Min, min(end.X, p.X.Max)), Y: max(p.Y.Min, min(end.Y, p.Y.Max))}
		}
		(&plotter.Line{XYs: ends, LineStyle: stroke}).Plot(c, p)
	case Spans:
		for ends := range slices.Chunk(d.points, 2) {
			(&plotter.Line{XYs: ends, LineStyle: stroke}).Plot(c, p)
		}
	case Boxes:
		d.area(d.rectangles(), 1).Plot(c, p)
	case Regions:
		d.area(d.rectangles(), 0.2).Plot(c, p)
	case Band:
		var outline plotter.XYs
		for pair := range slices.Chunk(d.points, 2) {
			outline = append(slices.Insert(outline, 0, pair[0]), pair[1])
		}
		d.area([]plotter.XYs{outline}, 0.16).Plot(c, p)
	}
}

func (d *drawing) area(outlines []plotter.XYs, opacity float64) *plotter.Polygon {
	return &plotter.Polygon{XYs: outlines, Color: d.Colour.with(opacity)}
}

func (d *drawing) rectangles() (outlines []plotter.XYs) {
	for corners := range slices.Chunk(d.points, 2) {
		a, b := corners[0], corners[1]
		outlines = append(outlines, plotter.XYs{a, {X: b.X, Y: a.Y}, b, {X: a.X, Y: b.Y}})
	}
	return outlines
}

// A ringGlyph is bolder than the library's hairline, whose colour cannot be told.
type ringGlyph struct{}

func (ringGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	draw.CircleGlyph{}.DrawGlyph(c, style, at)
	c.DrawGlyph(draw.GlyphStyle{Color: color.White, Radius: style.Radius / 2, Shape: draw.CircleGlyph{}}, at)
}
