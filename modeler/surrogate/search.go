package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

type candidate struct {
	x, covariance []float64
	mean, cost    float64
}

// A search scores candidates under a fitted process.
type search struct {
	model     *Model
	gp        *process
	costAlpha []float64
	seen      map[uint64]bool
	pool      []candidate
}

func (m *Model) newSearch(h History, gp *process, data trainingSet) *search {
	s := &search{model: m, gp: gp, costAlpha: gp.factor.solve(data.logCosts), seen: map[uint64]bool{}}
	for _, o := range h.Observed {
		s.seen[fingerprint(o.X)] = true
	}
	for _, x := range h.Pending {
		s.seen[fingerprint(x)] = true
	}
	return s
}

func (s *search) add(x []float64) {
	key := fingerprint(x)
	if x == nil || s.seen[key] {
		return
	}
	s.seen[key] = true
	k, d := make([]float64, len(s.gp.alpha)), make([]float64, len(s.gp.alpha))
	for i, f := range s.gp.features {
		f.distances(d, f.encode(x[f.axis.input]), s.gp.codes[i])
		floats.AddScaled(k, math.Exp(s.gp.logWeights[i]), d)
	}
	for i, r := range k {
		k[i], _ = matern(r)
	}
	s.pool = append(s.pool, candidate{x, k, floats.Dot(k, s.gp.alpha), math.Exp(floats.Dot(k, s.costAlpha))})
}

func (s *search) pick(_ [][]float64, n int) [][]float64 {
	best := 0.0
	if len(s.gp.alpha) > 0 {
		best = s.gp.data.targets[0]
	}
	scores := make([]float64, len(s.pool))
	for i, c := range s.pool {
		s.gp.factor.forward(c.covariance)
		sd := math.Sqrt(max(1+levelVariance-floats.Dot(c.covariance, c.covariance), 1e-9))
		z := (best - c.mean) / sd
		scores[i] = sd * (z*distuv.UnitNormal.CDF(z) + distuv.UnitNormal.Prob(z)) / c.cost
	}
	var picked [][]float64
	for range min(n, len(scores)) {
		i := floats.MaxIdx(scores)
		picked, scores[i] = append(picked, slices.Clone(s.pool[i].x)), math.Inf(-1)
	}
	return picked
}
