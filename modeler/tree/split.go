package tree

import (
	"math"
	"slices"
)

// A tally sums examples: their weight by class, or their weighted values.
type tally struct {
	weight float64
	sums   []float64
}

func (g *grower) newTally() tally { return tally{sums: make([]float64, max(g.Classes, 1))} }

func (t *tally) reset() {
	t.weight = 0
	clear(t.sums)
}

func (g *grower) count(t *tally, row int, weight float64) {
	t.weight += weight
	if g.Classes > 0 {
		t.sums[int(g.Y[row])] += weight
	} else {
		t.sums[0] += weight * g.Y[row]
	}
}

// impurity returns the weight times the entropy in bits, or the squared error
// less the sum of squares, which no split changes.
func (g *grower) impurity(t *tally) float64 {
	if t.weight < tiny {
		return 0
	}
	if g.Classes == 0 {
		return -t.sums[0] * t.sums[0] / t.weight
	}
	bits := xLogX(t.weight)
	for _, w := range t.sums {
		bits -= xLogX(w)
	}
	return bits
}

// wholeXLogX spares a logarithm for most weights, which are counts.
var wholeXLogX = func() (table [1024]float64) {
	for i := 1; i < len(table); i++ {
		table[i] = float64(i) * math.Log2(float64(i))
	}
	return table
}()

func xLogX(x float64) float64 {
	if x < tiny {
		return 0
	}
	if i := int(x); float64(i) == x && i < len(wholeXLogX) {
		return wholeXLogX[i]
	}
	return x * math.Log(x) * math.Log2E
}

// A split is the best question about one input, judged on the examples that
// have that input.
type split struct {
	input     int
	threshold float64
	gain      float64 // the fall in impurity
	// choices counts the questions that were allowed: none if no two branches
	// would have enough weight.
	choices int
	// known is the weight judged on, and spread is Σ w log₂ w over branches.
	known, spread float64
}

// search returns the best split on an input. Given the weight that has the
// input, least returns what two branches must each get.
func (g *grower) search(parts []part, input int, least func(known float64) float64) split {
	c := &g.columns[input]
	g.known.reset()
	g.keys = g.keys[:0]
	for i, p := range parts {
		v := c.values[p.row]
		if math.IsNaN(v) {
			continue
		}
		g.count(&g.known, p.row, p.weight)
		if c.labels > 0 {
			g.keys = append(g.keys, uint64(v)<<32|uint64(i))
		} else {
			g.keys = append(g.keys, uint64(c.ranks[p.row])<<32|uint64(i))
		}
	}
	s := split{input: input, known: g.known.weight}
	enough := least(s.known) - tiny
	if len(g.keys) < 2 || s.known < 2*enough {
		return s
	}
	slices.Sort(g.keys)
	if c.labels > 0 {
		g.byLabel(&s, parts, enough)
	} else {
		g.byThreshold(&s, parts, enough)
	}
	return s
}

// endsRun reports whether the i-th sorted example is the last with its value.
func (g *grower) endsRun(i int) bool {
	return i+1 == len(g.keys) || g.keys[i]>>32 != g.keys[i+1]>>32
}

func (g *grower) byLabel(s *split, parts []part, enough float64) {
	gain, large := g.impurity(&g.known), 0
	g.left.reset()
	for i, key := range g.keys {
		p := parts[uint32(key)]
		g.count(&g.left, p.row, p.weight)
		if g.endsRun(i) {
			gain -= g.impurity(&g.left)
			s.spread += xLogX(g.left.weight)
			if g.left.weight >= enough {
				large++
			}
			g.left.reset()
		}
	}
	if large >= 2 {
		s.choices = 1
		if gain > tiny {
			s.gain = gain
		}
	}
}

func (g *grower) byThreshold(s *split, parts []part, enough float64) {
	whole, values := g.impurity(&g.known), g.columns[s.input].values
	g.left.reset()
	for i, key := range g.keys[:len(g.keys)-1] {
		p := parts[uint32(key)]
		g.count(&g.left, p.row, p.weight)
		if !g.endsRun(i) || g.left.weight < enough {
			continue
		}
		if g.rest.weight = s.known - g.left.weight; g.rest.weight < enough {
			break
		}
		for k, sum := range g.known.sums {
			g.rest.sums[k] = sum - g.left.sums[k]
		}
		s.choices++
		if gain := whole - g.impurity(&g.left) - g.impurity(&g.rest); gain > s.gain+tiny {
			s.gain, s.spread = gain, xLogX(g.left.weight)+xLogX(g.rest.weight)
			s.threshold = between(values[p.row], values[parts[uint32(g.keys[i+1])].row])
		}
	}
}

// between returns the midpoint, or low if that would not part the two.
func between(low, high float64) float64 {
	if middle := low/2 + high/2; low <= middle && middle < high {
		return middle
	}
	return low
}
