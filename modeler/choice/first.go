package choice

import (
	"math/rand/v2"

	"hone/modeler/heuristic"
)

// New returns the default learner.
func New(p Problem) Learner { return stump{p} }

// NewCommittee returns query by committee.
func NewCommittee(p Problem, _ bool) Learner { return stump{p} }

// NewPassive returns the learner that labels random inputs.
func NewPassive(p Problem) Learner { return stump{p} }

// A stump labels random inputs and asks the one best question.
type stump struct{ Problem }

func (stump) Choose(_ []Example, _, candidates [][]float64, _ []float64, n int, rng *rand.Rand) ([]int, []float64) {
	return rng.Perm(len(candidates))[:min(n, len(candidates))], nil
}

func (s stump) Fit(examples []Example, _ [][]float64, _ *rand.Rand) heuristic.Tree {
	var best heuristic.Tree
	most := -1
	for input := range s.Inputs {
		for _, at := range examples[:min(len(examples), 200)] {
			q := &heuristic.Question{Left: []int{input}, Threshold: at.X[input]}
			yes, no := make([]int, s.Variants), make([]int, s.Variants)
			for _, e := range examples {
				if q.Holds(e.X) {
					yes[e.Best]++
				} else {
					no[e.Best]++
				}
			}
			a, b := s.Preferred, s.Preferred
			for v := range yes {
				if yes[v] > yes[a] {
					a = v
				}
				if no[v] > no[b] {
					b = v
				}
			}
			if yes[a]+no[b] > most {
				most = yes[a] + no[b]
				best.Nodes = []heuristic.Node{{Question: q, Yes: 1, No: 2}, {Variant: a}, {Variant: b}}
			}
		}
	}
	return best
}
