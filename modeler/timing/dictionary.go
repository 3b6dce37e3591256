package timing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/heuristic"
)

// A dictionary holds the factors from which terms are made. Each axis is cut
// into bins, so that one histogram scores all of its factors.
type dictionary struct {
	points  [][]float64
	entries []entry
	shelves []shelf // by axis
}

// A shelf is the part of a dictionary that belongs to one axis.
type shelf struct {
	bins       []int32 // by point
	size       int     // the number of bins
	first, end int     // of its entries
	smooth     bool    // its bins hold several values each
}

// An entry is a factor, scaled so that it reaches 1 within the domain.
type entry struct {
	heuristic.Factor
	axis    int
	scale   float64
	merit   float64   // below 1 for a factor that must earn its place
	from    int       // the first bin where it is not 0
	table   []float64 // by bin, from there to the last such
	squares []float64 // of the table
	column  []float64 // by point, once needed
}

func newDictionary(axes []axis, points [][]float64) *dictionary {
	d := &dictionary{points: points}
	for i := range axes {
		a := &axes[i]
		tops, middles := a.cut(points)
		s := shelf{bins: make([]int32, len(points)), size: len(tops), first: len(d.entries), smooth: !a.discrete()}
		for p, x := range points {
			bin, _ := slices.BinarySearch(tops, x[a.Index])
			s.bins[p] = int32(bin)
		}
		for _, f := range a.factors(tops) {
			if e, ok := newEntry(a, f, middles); ok {
				e.axis = i
				d.entries = append(d.entries, e)
			}
		}
		s.end = len(d.entries)
		d.shelves = append(d.shelves, s)
	}
	return d
}

// cut returns the highest and the middle value of each bin. Many values are
// cut both at quantiles and at even steps along the scale.
func (a *axis) cut(points [][]float64) (tops, middles []float64) {
	values := make([]float64, len(points))
	for i, x := range points {
		values[i] = x[a.Index]
	}
	slices.Sort(values)
	if values = slices.Compact(values); !a.Ordered || len(values) <= fewLevels {
		return values, values
	}
	const parts = fewLevels / 2
	start := 0
	for i, v := range values {
		if i+1 == len(values) || i*parts/len(values) != (i+1)*parts/len(values) ||
			int(parts*a.scale.Position(v)) != int(parts*a.scale.Position(values[i+1])) {
			tops, middles, start = append(tops, v), append(middles, values[(start+i)/2]), i+1
		}
	}
	return tops, middles
}

// factors returns the factors of the axis with knots at the given values,
// simplest first.
func (a *axis) factors(knots []float64) []heuristic.Factor {
	var factors []heuristic.Factor
	test := func(shape heuristic.Shape, knot float64) {
		factors = append(factors, heuristic.Factor{Input: a.Index, Shape: shape, Knot: knot})
	}
	// A knot is rounded so that the slope is still exactly 0 at its value.
	slope := func(shape heuristic.Shape, value float64, round func(float64) float64) {
		f := a.line
		f.Shape, f.Knot = shape, decimal(a.line.Of(value), a.scale.Span/200, round)
		factors = append(factors, f)
	}
	if a.discrete() {
		for _, v := range knots {
			test(heuristic.Equal, v)
		}
	}
	if !a.Ordered {
		return factors
	}
	slope(heuristic.Line, a.Min, math.Floor)
	if a.line.Log {
		factors = append(factors, a.fade())
	}
	if a.mixed {
		test(heuristic.PowerOfTwo, 0)
	}
	for i, v := range knots[:len(knots)-1] {
		slope(heuristic.Fall, knots[i+1], math.Floor)
		if i > 0 {
			slope(heuristic.Rise, v, math.Ceil)
		}
		if !a.Whole {
			v = decimal(v, (knots[i+1]-v)/4, math.Ceil)
		}
		test(heuristic.Above, v)
		test(heuristic.AtMost, v)
	}
	return factors
}

// newEntry tabulates a factor, and reports whether it varies.
func newEntry(a *axis, f heuristic.Factor, middles []float64) (entry, bool) {
	e := entry{Factor: f, scale: 1, merit: 1, table: make([]float64, len(middles))}
	switch f.Shape {
	case heuristic.Line, heuristic.Rise, heuristic.Fall:
		e.scale = 1 / max(f.Of(a.Min), f.Of(a.Max), a.scale.Span/fewLevels)
	case heuristic.Above, heuristic.AtMost:
		if !a.discrete() {
			e.merit = 0.3 // or a curve would become a staircase
		}
	}
	for bin, v := range middles {
		e.table[bin] = e.scale * f.Of(v)
	}
	if slices.Min(e.table) == slices.Max(e.table) {
		return e, false
	}
	for e.table[0] == 0 {
		e.from, e.table = e.from+1, e.table[1:]
	}
	for e.table[len(e.table)-1] == 0 {
		e.table = e.table[:len(e.table)-1]
	}
	e.table = slices.Clone(e.table)
	e.squares = floats.MulTo(make([]float64, len(e.table)), e.table, e.table)
	return e, true
}

// dot returns the product of the entry's table with numbers for every bin.
func (e *entry) dot(byBin []float64) float64 {
	return floats.Dot(e.table, byBin[e.from:e.from+len(e.table)])
}

// A product lists a term's entries in ascending order.
type product struct {
	degree  int
	entries [5]int
}

func (p product) list() []int { return p.entries[:p.degree] }

func (p product) with(entry int) product {
	p.entries[p.degree] = entry
	p.degree++
	slices.Sort(p.entries[:p.degree])
	return p
}

func (p product) without(position int) product {
	copy(p.entries[position:], p.entries[position+1:])
	p.degree--
	p.entries[p.degree] = 0
	return p
}

// evaluate sets dst to the product's values at the first len(dst) points.
func (d *dictionary) evaluate(dst []float64, p product) {
	for i := range dst {
		dst[i] = 1
	}
	for _, id := range p.list() {
		floats.Mul(dst, d.column(id)[:len(dst)])
	}
}

func (d *dictionary) column(id int) []float64 {
	e := &d.entries[id]
	if e.column == nil {
		e.column = make([]float64, len(d.points))
		s := &d.shelves[e.axis]
		for i, x := range d.points {
			if bin := int(s.bins[i]) - e.from; s.smooth {
				e.column[i] = e.scale * e.At(x)
			} else if bin >= 0 && bin < len(e.table) {
				e.column[i] = e.table[bin]
			}
		}
	}
	return e.column
}

// term returns a weighted product as part of a formula, with no more digits
// than matter.
func (d *dictionary) term(p product, weight float64) heuristic.Term {
	var term heuristic.Term
	scale := 1.0
	for _, id := range p.list() {
		term.Factors = append(term.Factors, d.entries[id].Factor)
		scale *= d.entries[id].scale
	}
	term.Weight = decimal(weight*scale, resolution*scale, math.Round)
	return term
}
