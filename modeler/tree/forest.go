package tree

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/tree/sweep"
)

// A Forest averages its trees.
type Forest []Tree

// NewForest grows a random forest (Breiman, 2001) with Weka's settings. Each
// tree is grown in full on a bootstrap sample, drawn by weight. Each question
// is the best on log₂(d)+1 random inputs of the d, or on more until one gains.
func NewForest(d Data, trees int, rng *rand.Rand) Forest {
	g := newGrower(d)
	all := g.all()
	cumulative := make([]float64, len(all))
	var total float64
	for i, p := range all {
		total += p.Weight
		cumulative[i] = total
	}
	choose := g.greatestGain(1, bits.Len(uint(len(g.columns))), rng)
	forest := make(Forest, trees)
	for t := range forest {
		bag := make([]sweep.Part, len(all))
		for range all {
			i := sort.SearchFloat64s(cumulative, rng.Float64()*total)
			bag[i] = sweep.Part{Row: all[i].Row, Weight: bag[i].Weight + 1}
		}
		forest[t] = g.grow(slices.DeleteFunc(bag, func(p sweep.Part) bool { return p.Weight == 0 }), choose)
	}
	return forest
}

// NewRegression grows a tree by least squares (Breiman and others, 1984), for
// as long as two branches would each get the weight minLeaf.
func NewRegression(d Data, minLeaf float64) Tree {
	g := newGrower(d)
	return g.grow(g.all(), g.greatestGain(minLeaf, len(g.columns), nil))
}

// greatestGain chooses among the first few inputs, in random order if there
// is an rng.
func (g *grower) greatestGain(minLeaf float64, few int, rng *rand.Rand) chooser {
	inputs := make([]int, len(g.columns))
	for i := range inputs {
		inputs[i] = i
	}
	least := func(float64) float64 { return minLeaf }
	return func(parts []sweep.Part, _ float64) (best split) {
		for i := 0; i < len(inputs) && (i < few || best.gain == 0); i++ {
			if rng != nil {
				j := i + rng.IntN(len(inputs)-i)
				inputs[i], inputs[j] = inputs[j], inputs[i]
			}
			if s := g.search(parts, inputs[i], least); s.gain > best.gain {
				best = s
			}
		}
		return best
	}
}

// Predict returns the mean of the trees' predictions for x.
func (f Forest) Predict(x []float64) []float64 {
	return f.predictInto(nil, x)
}

// Classify returns the likeliest class for x, and of equals the first.
func (f Forest) Classify(x []float64) int {
	var room [8]float64
	return floats.MaxIdx(f.predictInto(room[:0], x))
}

func (f Forest) predictInto(sum, x []float64) []float64 {
	sum = append(sum[:0], make([]float64, len(f[0].Nodes[0].Value))...)
	for t := range f {
		f[t].add(sum, &f[t].Nodes[0], x, 1)
	}
	for i := range sum {
		sum[i] /= float64(len(f))
	}
	return sum
}
