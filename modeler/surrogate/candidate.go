package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/linear"
)

const (
	// daring widens the predicted spread. With less, the search lingers on the
	// first good plateau; with more, it is slow to finish a smooth descent.
	daring = 1.9
	// thrift is the power of the predicted cost that divides a score. It
	// exceeds 1 to keep cost in the balance against the wider spread.
	thrift = 1.5
)

// A profile is what scoring needs to know of a point. It is a sum over the
// axes, so a mutant's follows from its parent's in a few steps.
type profile struct {
	distances []float64 // to each observation, then to each hint
	penalty   float64   // log of the divisor of its expected improvement
}

func (p *profile) add(sign float64, q profile) {
	floats.AddScaled(p.distances, sign, q.distances)
	p.penalty += sign * q.penalty
}

// A candidate is a point whose score is worked out only as far as needed.
type candidate struct {
	x []float64
	profile
	mean   float64
	weight float64 // multiplies its expected improvement

	// The first solved covariances have been through the Cholesky factor.
	// Until all have, variance and score are upper bounds.
	covariances []float64
	solved      int
	variance    float64
	score       float64
}

// locate returns x with its profile. The parent may be nil.
func (s *search) locate(x []float64, parent *candidate) *candidate {
	c := &candidate{x: x}
	if parent == nil {
		c.distances = make([]float64, len(s.losses.Targets)+len(s.hints.Targets))
	} else {
		c.distances, c.penalty = slices.Clone(parent.distances), parent.penalty
	}
	for j := range s.axes {
		i := s.axes[j].Index
		if parent == nil {
			c.add(1, s.term(j, x[i]))
		} else if x[i] != parent.x[i] {
			c.add(1, s.term(j, x[i]))
			c.add(-1, s.term(j, parent.x[i]))
		}
	}
	return c
}

// term returns what the value v on axis j adds to a profile.
func (s *search) term(j int, v float64) profile {
	if t, ok := s.terms[j][v]; ok {
		return t
	}
	a, n := &s.axes[j], len(s.losses.Targets)
	t := profile{make([]float64, n+len(s.hints.Targets)), thrift * s.costSlopes[j] * a.position(v)}
	if a.mixed && !isRound(v) {
		t.penalty += s.oddPenalty
	}
	for f := a.firstFeature; f < len(s.features) && s.features[f].axis == a; f++ {
		s.losses.addDistances(t.distances[:n], f, v)
		s.hints.addDistances(t.distances[n:], f, v)
	}
	s.terms[j][v] = t
	return t
}

// assess fills in the mean and weight of c, and a first bound on its score.
func (s *search) assess(c *candidate) {
	n := len(s.losses.Targets)
	covariances := make([]float64, len(c.distances))
	advice := s.hints.predict(covariances[n:], c.distances[n:])
	c.covariances = covariances[:n]
	c.mean = s.losses.predict(c.covariances, c.distances[:n])
	c.weight = math.Exp(-c.penalty - s.hints.trust*advice)
	c.variance = priorVariance
	s.tighten(c)
}

// tighten conditions c on some more rows of the factor, which can only lower
// its score.
func (s *search) tighten(c *candidate) {
	end := min(len(s.factor), c.solved+12+c.solved/2)
	for len(c.covariances) < end {
		believed := s.believed[len(c.covariances)-len(s.losses.Targets)]
		k, _ := covariance(s.losses.distance(c.x, believed))
		c.covariances = append(c.covariances, k)
	}
	s.factor.Forward(c.covariances[:end], c.solved)
	fresh := c.covariances[c.solved:end]
	c.solved, c.variance = end, max(c.variance-floats.Dot(fresh, fresh), linear.MinVariance)
	sd := daring * math.Sqrt(c.variance*s.losses.Amplitude)
	c.score = c.weight * expectedImprovement(s.best-c.mean, sd)
}

// expectedImprovement is the mean of max(G, 0) for a normal gain G.
func expectedImprovement(gain, sd float64) float64 {
	z := gain / sd
	return gain*math.Erfc(-z/math.Sqrt2)/2 + sd*math.Exp(-z*z/2)/(math.Sqrt2*math.SqrtPi)
}
