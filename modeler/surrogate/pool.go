package surrogate

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A Recipe says how to make the pool of candidates.
type Recipe struct {
	Random  int   // points drawn from the whole space
	Mutants int   // points a few changes away from those of Around
	Around  []int // indexes into History.Observed
}

// Plan returns the recipe for the next pool.
func Plan(h History) Recipe {
	r := Recipe{Random: 300, Mutants: 300}
	for _, i := range bestFirst(h.Observed) {
		if len(r.Around) == 3 || !h.Observed[i].usable() {
			break
		}
		r.Around = append(r.Around, i)
	}
	return r
}

func fingerprint(x []float64) uint64 {
	var h uint64
	for _, v := range x {
		h = (h ^ math.Float64bits(v+0)) * 0x9e3779b97f4a7c15
		h = h ^ h>>32 + 1
	}
	return h
}

func (s *search) fill(h History, r Recipe, rng *rand.Rand) {
	m := s.model
	if len(r.Around) > 0 && len(m.axes) > 0 {
		for k := range r.Mutants {
			if x := m.mutant(h.Observed[r.Around[k%len(r.Around)]].X, rng); m.space.Admit(x) {
				s.add(x)
			}
		}
	}
	for range r.Random {
		if m.listed == nil {
			s.add(m.space.Draw(rng))
		} else if len(m.listed) > 0 {
			s.add(m.listed[rng.IntN(len(m.listed))])
		}
	}
	for _, x := range m.listed {
		if len(s.pool) >= r.Random {
			break
		}
		s.add(x)
	}
}

func (m *Model) mutant(parent []float64, rng *rand.Rand) []float64 {
	x := slices.Clone(parent)
	for {
		a := &m.axes[rng.IntN(len(m.axes))]
		x[a.input] = a.change(m.inputs[a.input], x[a.input], rng)
		if rng.IntN(2) == 0 {
			return x
		}
	}
}

func (a *axis) change(in Input, v float64, rng *rand.Rand) float64 {
	if in.Levels != nil {
		if other := in.Levels[rng.IntN(len(in.Levels)-1)]; other != v {
			return other
		}
		return in.Levels[len(in.Levels)-1]
	}
	v = a.low + a.span*(a.position(v)+rng.NormFloat64()*math.Exp(-4*rng.Float64()))
	if a.log {
		v = math.Exp(v) - a.shift
	}
	if in.Integer {
		v = math.Round(v)
	}
	return max(in.Min, min(v, in.Max))
}
