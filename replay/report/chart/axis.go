package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"

	"hone/replay/wording"
)

// An Axis spans what is drawn on it.
type Axis struct {
	Label string
	Log   bool
	// Suffix follows each number.
	Suffix string
	// Zero includes it, Whole labels no fractions, and Tight leaves no room around the marks.
	Zero, Whole, Tight bool
	// Ticks, if any, are the values to label.
	Ticks []float64
	// Names, if any, stand for the positions from 0. Rows lists them from the top,
	// and Roomy makes each high enough for a swarm of points.
	Names       []string
	Rows, Roomy bool
}

// Rows returns a vertical axis with a row for each name.
func Rows(names []string) Axis { return Axis{Names: names, Rows: true} }

// Ratio returns an axis on which a doubling and a halving are as long.
func Ratio(label string) Axis { return Axis{Label: label, Log: true, Suffix: "x"} }

// Beyond these the arithmetic of ticks overflows.
const least, most = 1e-100, 1e100

func (a *Axis) holds(value float64) bool {
	return math.Abs(value) < most && (!a.Log || value > least)
}

// place returns where a value lies. The library is given only linear axes, as it
// leaves a wide blank above a logarithmic one.
func (a *Axis) place(value float64) float64 {
	if a.Log {
		return math.Log(max(value, 0))
	}
	return value
}

func (a *Axis) fit(axis *plot.Axis, places []float64) {
	axis.Label.Text, axis.Label.Padding = shorten(a.Label, 44), 4
	axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = labelFont, textColour
	axis.Tick.Label.Font, axis.Tick.Label.Color = labelFont, textColour
	axis.Color, axis.Tick.Color, axis.Tick.Length, axis.Padding = lineColour, lineColour, 4, 0
	if len(a.Names) > 0 {
		axis.Min, axis.Max, axis.Tick.Marker = -0.5, float64(len(a.Names))-0.5, a.nameTicks()
		return
	}
	axis.Min, axis.Max = a.span(slices.DeleteFunc(places, func(place float64) bool { return !(math.Abs(place) < most) }))
	var ticks plot.ConstantTicks
	for _, value := range a.tickValues(axis.Min, axis.Max) {
		if place := a.place(value); place >= axis.Min && place <= axis.Max {
			ticks = append(ticks, plot.Tick{Value: place, Label: number(value) + a.Suffix})
		}
	}
	axis.Tick.Marker = ticks
}

// lettersAcross is about how many fit side by side under a chart.
const lettersAcross = 50

// uncrowd drops each label of a horizontal axis that would touch the one before it.
func uncrowd(axis *plot.Axis) {
	var kept plot.ConstantTicks
	for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
		if len(kept) > 0 {
			last := kept[len(kept)-1]
			if room := lettersAcross * (tick.Value - last.Value) / (axis.Max - axis.Min); room < float64(len(last.Label)+len(tick.Label)+1)/2 {
				continue
			}
		}
		kept = append(kept, tick)
	}
	axis.Tick.Marker = kept
}

func (a *Axis) nameTicks() (ticks plot.ConstantTicks) {
	step, letters := 1, 26
	if !a.Rows {
		step, letters = (len(a.Names)-1)/mostTicks+1, lettersAcross/min(len(a.Names), mostTicks)
	}
	for i := 0; i < len(a.Names); i += step {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: cmp.Or(shorten(a.Names[i], letters), "(empty)") + " "})
	}
	return ticks
}

func (a *Axis) span(places []float64) (low, high float64) {
	if a.Zero || len(places) == 0 {
		places = append(places, 0)
	}
	low, high = slices.Min(places), slices.Max(places)
	margin := 0.04 * (high - low)
	switch size := math.Abs(high); {
	case a.Log && high-low < 1e-3:
		margin = 0.01
	case !a.Log && size < least && high-low < least:
		margin = 1
	case !a.Log && high-low <= 1e-6*size:
		margin = 0.1 * size
	case a.Tight:
		margin = 0
	}
	if a.Zero && low == 0 {
		return 0, high + margin
	}
	return low - margin, high + margin
}

// shorten keeps both ends, as flags and paths often differ only at one.
func shorten(text string, letters int) string {
	runes := []rune(strings.Join(strings.Fields(wording.Printable(text)), " "))
	if len(runes) > letters {
		runes = slices.Concat(runes[:letters/2], []rune{'…'}, runes[len(runes)-(letters-1)/2:])
	}
	return string(runes)
}
