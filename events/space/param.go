package space

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// A Kind is the type of a parameter's values.
type Kind string

// The kinds of parameter.
const (
	Int  Kind = "int"
	Real Kind = "real"
	Bool Kind = "bool"
	Text Kind = "text"
)

// A Param is one dimension of a space. Its values are held as numbers: an Int
// or Real as itself, a Bool as 0 or 1, and a Text as an index into Labels.
type Param struct {
	Name string `msgpack:"name"`
	Kind Kind   `msgpack:"kind"`
	// Values lists the domain in ascending order. When it is empty the domain
	// is the range from Min to Max, in steps of Step unless that is zero.
	Values []float64 `msgpack:"values,omitempty"`
	Labels []string  `msgpack:"labels,omitempty"`
	Min    float64   `msgpack:"min,omitempty"`
	Max    float64   `msgpack:"max,omitempty"`
	Step   float64   `msgpack:"step,omitempty"`
	Log    bool      `msgpack:"log,omitempty"`

	Default float64 `msgpack:"default"`
	// When is a condition; while it is false the parameter keeps its default.
	When string `msgpack:"when,omitempty"`
	// Group names the variable that this parameter shares with other flags.
	Group   string `msgpack:"group,omitempty"`
	ToBuild bool   `msgpack:"to_build,omitempty"`
	ToRun   bool   `msgpack:"to_run,omitempty"`
	// Promise, if known, holds for each of Values the chance that taking it in
	// place of the default makes a typical program measurably faster.
	Promise []float64 `msgpack:"promise,omitempty"`
}

// Variable is the environment variable that carries the parameter.
func (p *Param) Variable() string {
	if p.Group != "" {
		return p.Group
	}
	return p.Name
}

// Size counts the parameter's values; it is infinite for a continuous range.
func (p *Param) Size() float64 {
	switch {
	case len(p.Values) > 0:
		return float64(len(p.Values))
	case p.Min == p.Max:
		return 1
	case p.Step == 0:
		return math.Inf(1)
	}
	// The slack keeps 0.3 in the range from 0 to 0.3 in steps of 0.1.
	return math.Floor((p.Max-p.Min)/p.Step+1e-9) + 1
}

// At returns the i-th smallest value of a parameter of finite size.
func (p *Param) At(i int) float64 {
	if len(p.Values) > 0 {
		return p.Values[i]
	}
	value := p.Min + float64(float64(i)*p.Step)
	if p.Kind == Real {
		return roundDigits(value, 12)
	}
	return value
}

// Nearest returns the value of the domain that is closest to x.
func (p *Param) Nearest(x float64) float64 {
	if len(p.Values) > 0 {
		i, _ := slices.BinarySearch(p.Values, x)
		if i == len(p.Values) || i > 0 && x-p.Values[i-1] < p.Values[i]-x {
			i--
		}
		return p.Values[i]
	}
	if p.Step > 0 {
		return p.At(int(max(0, min(math.Round((x-p.Min)/p.Step), p.Size()-1))))
	}
	if x == p.Default {
		return x
	}
	// Four digits within the range's width are finer than any timing can
	// resolve, and short enough to paste.
	digits := 4.0
	if magnitude := max(math.Abs(p.Min), math.Abs(p.Max)); p.Max > p.Min {
		digits += max(0, math.Floor(math.Log10(magnitude/(p.Max-p.Min))))
	}
	return max(p.Min, min(roundDigits(x, int(digits)), p.Max))
}

func roundDigits(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // its own output always parses
	return rounded
}

func (p *Param) draw(rng *rand.Rand) float64 {
	switch {
	case p.Log:
		return p.drawLog(rng)
	case math.IsInf(p.Size(), 1):
		return p.Nearest(p.Min + rng.Float64()*(p.Max-p.Min))
	}
	return p.At(rng.IntN(int(p.Size())))
}

// drawLog draws from a positive range so that each doubling is as likely.
func (p *Param) drawLog(rng *rand.Rand) float64 {
	low, high := max(p.Min-p.Step/2, p.Min/2), p.Max+p.Step/2
	return p.Nearest(low * math.Pow(high/low, rng.Float64()))
}

// Format spells a value as commands receive it. A Bool is 0 or 1, because the
// C preprocessor reads "true" as 0.
func (p *Param) Format(value float64) string {
	switch p.Kind {
	case Text:
		return p.Labels[int(value)]
	case Real:
		text := strconv.FormatFloat(value, 'g', -1, 64)
		if !strings.ContainsAny(text, ".e") {
			text += ".0" // stays a floating-point literal in source code
		}
		return text
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// Typed returns a value as an int64, float64, bool or string.
func (p *Param) Typed(value float64) any {
	switch p.Kind {
	case Int:
		return int64(value)
	case Bool:
		return value != 0
	case Text:
		return p.Labels[int(value)]
	}
	return value
}

// Adopt translates a value of another space's parameter into this one's
// domain, and reports whether the domain has it.
func (p *Param) Adopt(other *Param, value float64) (float64, bool) {
	if p.Kind == Text {
		i := slices.Index(p.Labels, other.Format(value))
		return float64(i), i >= 0
	}
	return value, other.Kind != Text && p.Nearest(value) == value
}

// Indexes returns the Values of a Text parameter with n labels, or of a Bool
// when n is 2.
func Indexes(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(i)
	}
	return values
}
