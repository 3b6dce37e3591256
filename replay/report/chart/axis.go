package chart

import (
	"math"
	"slices"
	"strconv"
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
	// Names, if any, stand for the positions from 0. Rows lists them from the top.
	Names []string
	Rows  bool
	// Roomy makes rows high enough for a swarm of points.
	Roomy bool
	// Ticks, if any, are the values to label.
	Ticks []float64
	// Tight leaves no room around the marks.
	Tight bool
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

func (a *Axis) fit(axis *plot.Axis, values []float64, mostTicks int) {
	axis.Label.Text, axis.Label.Padding = shorten(a.Label, 60), 4
	axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = labelFont, textColour
	axis.Tick.Label.Font, axis.Tick.Label.Color = labelFont, textColour
	axis.Color, axis.Tick.Color, axis.Tick.Length, axis.Padding = lineColour, lineColour, 4, 0
	if len(a.Names) > 0 {
		axis.Min, axis.Max, axis.Tick.Marker = -0.5, float64(len(a.Names))-0.5, a.nameTicks(mostTicks)
		return
	}
	axis.Min, axis.Max = a.span(slices.DeleteFunc(values, func(value float64) bool { return !a.holds(value) }))
	if a.Log {
		axis.Scale = plot.LogScale{}
	}
	var ticks plot.ConstantTicks
	for _, value := range a.tickValues(axis.Min, axis.Max, mostTicks) {
		ticks = append(ticks, plot.Tick{Value: value, Label: number(value) + a.Suffix})
	}
	axis.Tick.Marker = ticks
}

func (a *Axis) nameTicks(mostTicks int) (ticks plot.ConstantTicks) {
	step, letters := 1, 26
	if !a.Rows {
		step = (len(a.Names)-1)/mostTicks + 1
		letters = 50 / min(len(a.Names), mostTicks)
	}
	for i := 0; i < len(a.Names); i += step {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: shorten(a.Names[i], letters) + " "})
	}
	return ticks
}

func (a *Axis) span(values []float64) (low, high float64) {
	if len(values) == 0 {
		values = []float64{1}
	}
	low, high = slices.Min(values), slices.Max(values)
	if a.Log {
		low, high = math.Log(low), math.Log(high)
	}
	margin := 0.04 * (high - low)
	switch size := math.Abs(high); {
	case a.Log && high-low < 1e-3:
		margin = 0.01
	case !a.Log && high-low <= max(1e-6*size, least):
		margin = 0.1 * size
		if size < least {
			margin = 1
		}
	case a.Tight:
		margin = 0
	}
	switch {
	case a.Log:
		return math.Exp(low - margin), math.Exp(high + margin)
	case low == 0:
		return 0, high + margin
	}
	return low - margin, high + margin
}

// tickValues labels a logarithmic axis more densely than the library, which
// labels only powers of ten.
func (a *Axis) tickValues(low, high float64, mostTicks int) (values []float64) {
	if len(a.Ticks) > 0 {
		return a.Ticks
	}
	if !a.Log || high < 3*low {
		for _, tick := range (plot.DefaultTicks{}).Ticks(low, high) {
			if math.Abs(tick.Value) < 1e-9*(high-low) {
				tick.Value = 0 // but for rounding
			}
			if !tick.IsMinor() {
				values = append(values, tick.Value)
			}
		}
		return values
	}
	for _, multiples := range [][]float64{{1, 1.5, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}, {1}} {
		values = values[:0]
		for power := int(math.Floor(math.Log10(low))); math.Pow10(power) <= high; power++ {
			for _, multiple := range multiples {
				if value := multiple * math.Pow10(power); value >= low && value <= high {
					values = append(values, value)
				}
			}
		}
		if len(values) <= mostTicks {
			return values
		}
	}
	var sparse []float64
	for chunk := range slices.Chunk(values, len(values)/mostTicks+1) {
		sparse = append(sparse, chunk[0])
	}
	return sparse
}

// number drops the rounding errors of a tick's value.
func number(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 9, 64), 64) // its own output always parses
	if size := math.Abs(rounded); size >= 1e-4 && size < 1e7 {
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return strconv.FormatFloat(rounded, 'g', -1, 64)
}

// shorten keeps both ends, as flags and paths often differ only at one.
func shorten(text string, letters int) string {
	runes := []rune(strings.Join(strings.Fields(wording.Printable(text)), " "))
	if len(runes) > letters {
		runes = slices.Concat(runes[:letters/2], []rune{'…'}, runes[len(runes)-(letters-1)/2:])
	}
	return string(runes)
}
