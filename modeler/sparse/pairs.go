package sparse

import (
	"cmp"
	"math"
	"slices"
)

// addPairs gives terms to the pairs that stand out most. It looks among the
// changes of the rows that most beat the sum of their effects, and of the best row.
// The strongest changes of that row are paired in any case: once they are in most
// rows, their own effects leave little trace of one that they share.
func (r *regression) addPairs(c *chain) {
	const surprises, perRow, strongest = 3, 6, 4
	if len(r.rows) == 0 {
		return
	}
	order := make([]int, len(r.rows))
	for i := range order {
		order[i] = i
	}
	surprise := func(i int) float64 { return c.residuals[i] / math.Sqrt(r.rows[i].variance) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(surprise(a), surprise(b)) })
	var pairs [][2]int
	for _, i := range append(order[:min(len(order), surprises)], r.bestRow()) {
		pairs = append(pairs, r.bestPairs(c, r.rows[i].changes, perRow)...)
	}
	strong := slices.Clone(r.rows[r.bestRow()].changes)
	slices.SortStableFunc(strong, func(a, b int) int { return cmp.Compare(c.effects[a], c.effects[b]) })
	strong = strong[:min(len(strong), strongest)]
	for k, a := range strong {
		for _, b := range strong[k+1:] {
			if c.effects[b] < 0 {
				pairs = append(pairs, [2]int{min(a, b), max(a, b)})
			}
		}
	}
	for _, p := range pairs {
		if slices.Contains(r.pairs, p) {
			continue
		}
		var rows []int
		for k := range r.rows {
			if slices.Contains(r.rows[k].changes, p[0]) && slices.Contains(r.rows[k].changes, p[1]) {
				rows = append(rows, k)
			}
		}
		r.pairs = append(r.pairs, p)
		r.addTerm(rows, [...]float64{pairChance, pairChance, 0, 0})
	}
}

// bestPairs ranks the pairs of some changes by how much lower the loss is where
// both are made than elsewhere, once all other effects are taken out.
func (r *regression) bestPairs(c *chain, changes []int, count int) [][2]int {
	n := len(changes)
	position := make([]int, len(r.tests))
	for k, j := range changes {
		position[j] = k + 1
	}
	weights, sums := make([]float64, n*n), make([]float64, n*n)
	var shared []int
	var total float64
	for i := range r.rows {
		shared, total = shared[:0], total+c.weights[i]
		for _, j := range r.rows[i].changes {
			if position[j] > 0 {
				shared = append(shared, position[j]-1)
			}
		}
		for k, a := range shared {
			for _, b := range shared[k:] {
				weights[a*n+b] += c.weights[i]
				sums[a*n+b] += c.weights[i] * c.residuals[i]
			}
		}
	}
	var pairs [][2]int
	scores := map[[2]int]float64{}
	for a := range n {
		for b := a + 1; b < n; b++ {
			both, p := weights[a*n+b], [2]int{changes[a], changes[b]}
			// Each one's own effect may stand in for a part of the pair's.
			sum := sums[a*n+b] + c.effects[p[0]]*both*(1-weights[a*n+a]/total) + c.effects[p[1]]*both*(1-weights[b*n+b]/total)
			own := min(c.effects[p[0]]*math.Sqrt(weights[a*n+a]*(1-weights[a*n+a]/total)), c.effects[p[1]]*math.Sqrt(weights[b*n+b]*(1-weights[b*n+b]/total)), 0)
			if score := sum/math.Sqrt(both*(1-both/total)) - own; score < -1 {
				pairs, scores[p] = append(pairs, p), score
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b [2]int) int { return cmp.Compare(scores[a], scores[b]) })
	return pairs[:min(len(pairs), count)]
}
