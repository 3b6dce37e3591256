package heuristic

import (
	"cmp"
	"math"
	"slices"

	"hone/modeler/domain"
	"hone/modeler/tree"
)

// A Ranker predicts what settings gain for a program that is known only by
// its counters. A gain is the natural logarithm of a speed-up. The methods
// take a place for each of the study's counters, NaN where one is missing.
//
// It holds either Programs or trees.
type Ranker struct {
	// Counters are those that it uses, and Settings those that it suggests.
	Counters []int       `msgpack:"counters,omitempty"`
	Settings [][]float64 `msgpack:"settings,omitempty"`

	// The trees' inputs are a setting and then the Counters. Classes may be
	// empty, and then Gains gives the class.
	Classes tree.Tree `msgpack:"classes"`
	Gains   tree.Tree `msgpack:"gains"`

	// A new program is taken to behave like one of Programs. One whose
	// counters, in units of Scales, are at distance d has the weight
	// 1 + (Reach/d)⁴ (after Shepard, 1968).
	Programs []Profile `msgpack:"programs,omitempty"`
	Axes     Axes      `msgpack:"axes,omitempty"`
	Scales   []float64 `msgpack:"scales,omitempty"`
	Reach    float64   `msgpack:"reach,omitempty"`
}

// A Suggestion is a setting with its predicted gain.
type Suggestion struct {
	X    []float64
	Gain float64
}

// Bounds are the gains at which the classes after the first begin (Ogilvie,
// 2017, table 6.4).
var Bounds = [...]float64{math.Log(0.75), 0, math.Log(1.25)}

// Class returns the class of a gain, from 0 (much slower) to 3 (much faster).
func Class(gain float64) (class int) {
	for class < len(Bounds) && gain >= Bounds[class] {
		class++
	}
	return class
}

// Needs returns the counters that r uses, in ascending order.
func (r *Ranker) Needs() []int { return slices.Clone(r.Counters) }

// Select returns the values of the counters that r uses.
func (r *Ranker) Select(counters []float64) []float64 {
	values := make([]float64, len(r.Counters))
	for i, c := range r.Counters {
		values[i] = counters[c]
	}
	return values
}

// Classify predicts the class of x's gain.
func (r *Ranker) Classify(counters, x []float64) int {
	if len(r.Classes.Nodes) > 0 {
		return r.Classes.Classify(slices.Concat(x, r.Select(counters)))
	}
	return Class(r.Gain(counters, x))
}

// Gain predicts the gain of x.
func (r *Ranker) Gain(counters, x []float64) float64 {
	return r.expect(counters, x, r.Shares(r.Select(counters), -1), r.GainsAt(x))
}

// GainsAt returns the gain of x for each of r.Programs.
func (r *Ranker) GainsAt(x []float64) []float64 {
	point, gains := r.Axes.Place(x), make([]float64, len(r.Programs))
	for p := range gains {
		gains[p] = r.Programs[p].Gain(r.Axes, point)
	}
	return gains
}

func (r *Ranker) expect(counters, x, shares, gains []float64) (gain float64) {
	if len(r.Gains.Nodes) > 0 {
		return r.Gains.Predict(slices.Concat(x, r.Select(counters)))[0]
	}
	for p, share := range shares {
		gain += share * gains[p]
	}
	return gain
}

// Shares returns how likely a program with these values of r.Counters is to
// behave like each of r.Programs, of which it may skip one.
func (r *Ranker) Shares(values []float64, skip int) []float64 {
	shares := make([]float64, len(r.Programs))
	var total float64
	for p := range shares {
		if p == skip {
			continue
		}
		var squares, known float64
		for i, v := range values {
			if d := (v - r.Programs[p].Readings[i]) / r.Scales[i]; !math.IsNaN(d) {
				squares += d * d
				known++
			}
		}
		shares[p] = 1
		if known > 0 {
			near := r.Reach * r.Reach / (squares/known + 1e-18)
			shares[p] += near * near
		}
		total += shares[p]
	}
	for p := range shares {
		shares[p] /= total
	}
	return shares
}

// Rank returns up to n distinct settings in the order to try them. With
// Programs it is a portfolio: each adds most to the expected gain of the best
// so far, so a later one may have the higher gain by itself.
func (r *Ranker) Rank(counters []float64, n int) []Suggestion {
	shares := r.Shares(r.Select(counters), -1)
	type option struct {
		Suggestion
		gains []float64 // for each of Programs
	}
	options := make([]option, len(r.Settings))
	for i, x := range r.Settings {
		o := option{X: slices.Clone(x), gains: r.GainsAt(x)}
		o.Gain = r.expect(counters, x, shares, o.gains)
		options[i] = o
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.Gain, a.Gain) })
	best := slices.Repeat([]float64{math.Inf(-1)}, len(shares))
	var ranked []Suggestion
	for len(ranked) < n && len(options) > 0 {
		next, highest := 0, math.Inf(-1)
		for i, o := range options {
			var expected float64
			for p, gain := range o.gains {
				expected += shares[p] * max(gain, best[p])
			}
			if expected > highest {
				next, highest = i, expected
			}
		}
		for p, gain := range options[next].gains {
			best[p] = max(best[p], gain)
		}
		ranked = append(ranked, options[next].Suggestion)
		options = slices.Delete(options, next, next+1)
	}
	return ranked
}

// Axes put settings on a grid of a byte for each input, to keep a ranker small.
type Axes []Axis

// An Axis is the range of one input.
type Axis struct {
	Min         float64 `msgpack:"min,omitempty"`
	Max         float64 `msgpack:"max,omitempty"`
	Log         bool    `msgpack:"log,omitempty"`
	Categorical bool    `msgpack:"categorical,omitempty"`
}

// NewAxes returns the axes of inputs.
func NewAxes(inputs []domain.Input) Axes {
	axes := make(Axes, len(inputs))
	for i, input := range inputs {
		a := domain.NewAxis(i, input)
		axes[i] = Axis{a.Min, a.Max, a.Log && a.Min > 0, a.Categorical}
	}
	return axes
}

// Place returns the point of the grid nearest to x.
func (axes Axes) Place(x []float64) []byte {
	point := make([]byte, len(axes))
	for i, a := range axes {
		v := min(max(x[i], a.Min), a.Max)
		switch {
		case a.Categorical:
			point[i] = byte(int(x[i]))
		case a.Max <= a.Min:
		case a.Log:
			point[i] = byte(math.Round(255 * math.Log(v/a.Min) / math.Log(a.Max/a.Min)))
		default:
			point[i] = byte(math.Round(255 * (v - a.Min) / (a.Max - a.Min)))
		}
	}
	return point
}

// Apart returns the squared distance of two places, from 0 to 1.
func (a *Axis) Apart(u, v byte) float64 {
	if a.Categorical && u != v {
		return 1
	}
	d := float64(int(u)-int(v)) * (1.0 / 255)
	return d * d
}

// A Profile is one program's gain as the mean of a Gaussian process.
type Profile struct {
	Readings  []float64 `msgpack:"readings"`  // of the ranker's Counters
	Relevance []float64 `msgpack:"relevance"` // of each input
	Points    [][]byte  `msgpack:"points"`
	Weights   []float64 `msgpack:"weights"` // of the Points
	// Nugget is the variance that no neighbour explains. Most of it is real, as a
	// flag changes the code, so a measured point keeps its own gain.
	Nugget float64 `msgpack:"nugget"`
}

// Kernel returns a constant plus the Matérn 3/2 correlation of two points, and
// its slope in their squared distance.
func (p *Profile) Kernel(axes Axes, u, v []byte) (value, slope float64) {
	var squares float64
	for i, relevance := range p.Relevance {
		squares += relevance * axes[i].Apart(u[i], v[i])
	}
	s := math.Sqrt(3 * squares)
	decay := math.Exp(-s)
	return 1 + (1+s)*decay, -1.5 * decay
}

// Gain returns the predicted gain at a point.
func (p *Profile) Gain(axes Axes, point []byte) (gain float64) {
	for i, known := range p.Points {
		k, _ := p.Kernel(axes, point, known)
		if slices.Equal(point, known) {
			k += p.Nugget
		}
		gain += p.Weights[i] * k
	}
	return gain
}
