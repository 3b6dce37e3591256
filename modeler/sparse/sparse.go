// Package sparse searches spaces of many flags, few of which matter.
//
// Each proposal is a group test (Dorfman, 1943): the flags that have won so
// far, and a handful of others that may yet. A regression with spike-and-slab
// priors (George and McCulloch, 1993) shares out what the tests show among the
// flags, and among some pairs of them. Builds that come out alike show which
// flags are idle, and failures which are unsafe.
//
// A result depends only on the arguments, so replaying a log repeats it bit for bit.
package sparse

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// A Change is one value that a flag can take in place of its default.
type Change struct {
	Input int
	Value float64
	// Promise is the prior chance that it helps.
	Promise float64
}

// A Space says which points exist.
type Space struct {
	Baseline []float64
	// Changes lists those of each flag next to each other. An input that has
	// none is not the model's to set.
	Changes []Change
	// Admit resets the inactive inputs of x to their defaults, in place, and
	// reports whether x is valid.
	Admit func(x []float64) bool
}

// An Observation is what is known about one point.
type Observation struct {
	X      []float64
	Loss   float64 // natural log of the objective; lower is better
	Error  float64 // the standard error of Loss
	Failed bool
	// Twin, if not nil, is another observed point that gave the same program.
	// The loss is then that point's, and no news.
	Twin []float64
	// Setting numbers the values of the inputs that are not flags, from 0.
	// Flags are judged only by points of the same setting.
	Setting int
}

// A Model is what some observations show of each change.
type Model struct {
	Space
	beliefs []belief // by change
	pairs   []pair
	// best holds the changes of the best observation, if the model falls short
	// of explaining it.
	best []int
}

// A belief is the posterior of one effect on the loss.
type belief struct {
	mean, square float64
	// chances holds the probability of each of the slabs.
	chances [len(slabs)]float64
	// hope is the expected gain from learning the effect, and taking it if it helps.
	hope float64
	// risk is the chance that the change makes a build or a run fail.
	risk float64
	// activity is below 1 as far as builds have shown the change to be idle.
	activity float64
	// tests counts the observations that have the change.
	tests int
}

func (b *belief) helps() float64 { return b.chances[smallGain] + b.chances[largeGain] }

// A pair is the effect that two changes have together, beyond their own.
type pair struct {
	first, second int
	belief
}

// Fit learns from observations, which are in the order in which they were made.
func Fit(space Space, observed []Observation, rng *rand.Rand) *Model {
	m := &Model{Space: space}
	made := make([][]int, len(observed))
	for i := range observed {
		made[i] = m.changesOf(observed[i].X)
	}
	lowest := lowestLosses(observed)
	activity := m.activity(observed, lowest)
	r := newRegression(m.Changes, activity, observed, made, lowest)
	m.beliefs, m.pairs = r.infer(rng)
	m.best = r.unexplained(m)
	for j, risk := range risks(len(m.Changes), observed, made) {
		b := &m.beliefs[j]
		// What did nothing so far may yet help beside another change.
		const secondChance = 0.02
		b.risk, b.activity, b.hope = risk, activity[j], b.hope+secondChance*activity[j]*m.Changes[j].Promise/(4+float64(b.tests))
	}
	return m
}

func (s *Space) changesOf(x []float64) []int {
	var made []int
	for j, c := range s.Changes {
		if x[c.Input] == c.Value {
			made = append(made, j)
		}
	}
	return made
}

// lowestLosses returns the best loss in each setting.
func lowestLosses(observed []Observation) map[int]float64 {
	lowest := map[int]float64{}
	for _, o := range observed {
		if loss, known := lowest[o.Setting]; !o.Failed && (!known || o.Loss < loss) {
			lowest[o.Setting] = o.Loss
		}
	}
	return lowest
}

// Effect returns what the flags of x are expected to add to its loss.
func (m *Model) Effect(x []float64) float64 {
	var effect float64
	for j := range m.Changes {
		if m.has(x, j) {
			effect += m.beliefs[j].mean
		}
	}
	for i := range m.pairs {
		if p := &m.pairs[i]; m.has(x, p.first) && m.has(x, p.second) {
			effect += p.mean
		}
	}
	return effect
}

func (m *Model) has(x []float64, change int) bool {
	return x[m.Changes[change].Input] == m.Changes[change].Value
}

// absorb adds a share of another belief about the same effect.
func (b *belief) absorb(other *belief, share float64) {
	b.mean += share * other.mean
	b.square += share * other.square
	b.hope += share * other.hope
	floats.AddScaled(b.chances[:], share, other.chances[:])
}
