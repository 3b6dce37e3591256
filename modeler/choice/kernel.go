package choice

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A kernel is one hypothesis about the shape of a gap between two variants.
//
// Gaps mostly depend on one quantity, the work, which is a product of powers
// of the inputs. The gap is a sum of a trend in the logarithm of the work, a
// sigmoid in it (wide where an overhead is paid off, a step at a limit), a
// smooth function of it, and a local function of all inputs, for islands. Beyond
// a cliff in one input, the level may jump and the sigmoid may stop applying.
type kernel struct {
	axes []axis

	// The variances of the four main terms.
	trend, sigmoid, curve, local float64
	// The variance of one sample, and that per squared unit of the gap.
	noise, misfit float64

	middle, width float64 // of the sigmoid
	pace          float64 // of the curve
	roughness     float64
	// straight moves the work from a product towards a sum of inputs, and
	// logarithmic moves the local term from ranks towards sizes.
	straight, logarithmic float64

	cliff precipice

	powers  []float64   // by axis: its weight in the work
	offsets [][]float64 // by axis and label: what a category adds to the work
	paces   []float64   // by axis: of the local term
}

// A precipice is a limit on one input, such as the size of a cache.
type precipice struct {
	axis       int // negative if there is no cliff
	rank, side float64
	jump       float64 // the variance of the change in level
	plateau    float64 // the sigmoid's value beyond it, or 0 if that carries on
}

// maxOffsets is the most labels of a category that each shift the work.
const maxOffsets = 12

// decode sets the hyperparameters from genes, which are standard normal under
// the prior. It calls next for each.
func (k *kernel) decode(next func() float64) {
	logNormal := func(median, spread float64) float64 { return median * math.Exp(spread*next()) }
	variance := func(median, spread float64) float64 { return logNormal(median*median, 2*spread) }
	k.trend, k.sigmoid, k.curve, k.local = variance(0.15, 1.5), variance(0.4, 1.2), variance(0.1, 1.5), variance(0.1, 1.5)
	k.noise, k.misfit = variance(0.03, 1), variance(0.02, 1)
	k.middle, k.width = 1.5*next(), logNormal(0.5, 2)
	k.pace, k.roughness = logNormal(0.8, 0.7), logNormal(0.1, 1.5)
	k.straight, k.logarithmic = clamp(next()-0.7, 0, 1), clamp(next()+0.4, 0, 1)

	uniform := func() float64 { return math.Erf(next() / math.Sqrt2) } // from -1 to 1
	where := uniform()
	k.cliff = precipice{
		axis: int(math.Floor(min(2*math.Abs(where)-1, 0.999) * float64(len(k.axes)))), side: math.Copysign(1, where),
		rank: math.Sqrt(3) * uniform(), jump: variance(0.2, 1.5), plateau: math.Round(uniform()),
	}

	pace, total := logNormal(0.5, 0.6), 1e-9
	for i := range k.axes {
		a := &k.axes[i]
		k.paces[i] = pace * logNormal(1, 0.8)
		if !a.Categorical {
			k.powers[i] = power(next()) * a.sizes.deviation
			total += k.powers[i] * k.powers[i]
		}
	}
	for i := range k.axes {
		k.powers[i] /= math.Sqrt(total)
		for label := range k.offsets[i] {
			gene := next()
			k.offsets[i][label] = 0.8 * (gene - clamp(gene, -0.4, 0.4))
		}
	}
}

func newKernel(axes []axis) *kernel {
	k := &kernel{axes: axes, powers: make([]float64, len(axes)), paces: make([]float64, len(axes)), offsets: make([][]float64, len(axes))}
	for i, a := range axes {
		if a.Categorical && a.Max < maxOffsets {
			k.offsets[i] = make([]float64, int(a.Max)+1)
		}
	}
	return k
}

// power turns a gene into the exponent of an input. Its flat stretches give
// whole numbers most of the prior: a third goes to 1, and a fifth to 0.
func power(gene float64) float64 {
	ramp := func(from, to float64) float64 { return clamp((gene-from)/(to-from), 0, 1) }
	return -2 + ramp(-2.5, -1.9) + ramp(-1.6, -1.1) + ramp(-0.45, 0.1) + ramp(1.15, 1.6) + ramp(2, 2.6)
}

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }

// An embedding holds what a kernel needs to know of some points.
type embedding struct {
	work, step []float64
	beyond     []float64   // 1 beyond the cliff, else 0
	places     [][]float64 // by axis
}

// embed overwrites e.
func (k *kernel) embed(e *embedding, points []point) {
	resize := func(s []float64) []float64 { return slices.Grow(s[:0], len(points))[:len(points)] }
	e.work, e.step, e.beyond = resize(e.work), resize(e.step), resize(e.beyond)
	if e.places == nil {
		e.places = make([][]float64, len(k.axes))
	}
	clear(e.work)
	for a := range k.axes {
		e.places[a] = resize(e.places[a])
		for i, p := range points {
			r := p[a]
			if k.axes[a].Categorical {
				e.places[a][i] = r.value
				if k.offsets[a] != nil {
					e.work[i] += k.offsets[a][int(r.value)]
				}
				continue
			}
			e.work[i] += k.powers[a] * (r.size + k.straight*(r.value-r.size))
			e.places[a][i] = k.paces[a] * (r.rank + k.logarithmic*(r.size-r.rank))
		}
	}
	for i, work := range e.work {
		d := work - k.middle
		e.step[i], e.beyond[i] = d/math.Sqrt(d*d+k.width*k.width), 0
		if c := &k.cliff; c.axis >= 0 && c.axis < len(k.axes) && c.side*(points[i][c.axis].rank-c.rank) > 0 {
			e.beyond[i] = 1
			if c.plateau != 0 {
				e.step[i] = c.plateau
			}
		}
	}
}

// meanVariance is the prior variance of the gap's overall level.
const meanVariance = 0.5

// covariances fills row with the covariances between point i of a and the
// first points of b. The curve and the local term have the form 1/(1+γ), which
// is positive definite for any variogram γ, and needs no exponential.
func (k *kernel) covariances(row []float64, a *embedding, i int, b *embedding) {
	clear(row)
	for axis, places := range b.places {
		place, places := a.places[axis][i], places[:len(row)]
		if k.axes[axis].Categorical {
			for j, other := range places {
				if other != place {
					row[j] += 2 * k.paces[axis] * k.paces[axis]
				}
			}
			continue
		}
		for j, other := range places {
			row[j] += (place - other) * (place - other)
		}
	}
	work, works, steps := a.work[i], b.work[:len(row)], b.step[:len(row)]
	trend, step := k.trend*work, k.sigmoid*a.step[i]
	pace, roughness, curve, local := k.pace, k.roughness, k.curve, k.local
	for j, squared := range row {
		d := math.Abs(work-works[j]) * pace
		along, around := 1+d*(d+roughness), 1+squared+roughness*math.Sqrt(squared)
		row[j] = meanVariance + trend*works[j] + step*steps[j] + (curve*around+local*along)/(along*around)
	}
	if a.beyond[i] != 0 {
		floats.AddScaled(row, k.cliff.jump, b.beyond[:len(row)])
	}
}

// variance returns the prior variance at point i of e.
func (k *kernel) variance(e *embedding, i int) float64 {
	return meanVariance + k.trend*e.work[i]*e.work[i] + k.sigmoid*e.step[i]*e.step[i] + k.cliff.jump*e.beyond[i] + k.curve + k.local
}
