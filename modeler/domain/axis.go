package domain

import (
	"math"
	"slices"
)

// An Axis is an input that varies.
type Axis struct {
	Input
	Index   int  // in a point
	Ordered bool // and has more than two values
	Whole   bool // all its values are, whatever its type
}

// Axes returns those of the inputs that vary.
func Axes(inputs []Input) []Axis {
	var axes []Axis
	for index, input := range inputs {
		if a := NewAxis(index, input); a.Min < a.Max {
			axes = append(axes, a)
		}
	}
	return axes
}

// NewAxis takes the ends of an input from its levels, if it has any.
func NewAxis(index int, input Input) Axis {
	a := Axis{Input: input, Index: index, Ordered: !input.Categorical && len(input.Levels) != 2, Whole: input.Integer || input.Categorical}
	if n := len(a.Levels); n > 0 {
		a.Min, a.Max = a.Levels[0], a.Levels[n-1]
		a.Whole = !slices.ContainsFunc(a.Levels, func(v float64) bool { return v != math.Trunc(v) })
	}
	return a
}

// IsCount reports whether the axis holds sizes or counts. Those act through
// their ratios, whether or not the user said so.
func (a *Axis) IsCount() bool { return a.Whole && a.Min >= 0 }

// LogSize returns the logarithm of x, on which products become sums, or what
// stands in for it where x may be 0. The axis must not be negative.
func (a *Axis) LogSize(x float64) float64 {
	switch {
	case a.Min > 0:
		return math.Log(max(x, a.Min))
	case a.Integer:
		return math.Log(x + 0.5)
	}
	return math.Log(x + a.Max/100)
}

// A Scale lays out the values of an axis from 0 to 1.
type Scale struct {
	Log       bool
	Shift     float64 // added before the log, so that 0 has one
	Low, Span float64 // of the values, or of their logs
}

// NewScale returns an even or a logarithmic scale. The latter needs an axis that is not negative.
func NewScale(a *Axis, log bool) Scale {
	s := Scale{Log: log}
	if log && a.Min == 0 {
		s.Shift = 1
	}
	s.Low = s.warp(a.Min)
	s.Span = s.warp(a.Max) - s.Low
	return s
}

func (s *Scale) warp(v float64) float64 {
	if s.Log {
		return math.Log(v + s.Shift)
	}
	return v
}

// Position returns where a value lies.
func (s *Scale) Position(v float64) float64 { return (s.warp(v) - s.Low) / s.Span }

// Value undoes Position.
func (s *Scale) Value(position float64) float64 {
	v := s.Low + s.Span*position
	if s.Log {
		return math.Exp(v) - s.Shift
	}
	return v
}
