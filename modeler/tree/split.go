package tree

import (
	"math"
	"slices"

	"hone/modeler/tree/sweep"
)

// impurity returns the weight times the entropy in bits, or the squared error
// less the sum of squares, which no split changes.
func (g *grower) impurity(t *sweep.Tally) float64 {
	if t.Weight < tiny {
		return 0
	}
	if g.Classes == 0 {
		return -t.Sums[0] * t.Sums[0] / t.Weight
	}
	bits := xLogX(t.Weight)
	for _, w := range t.Sums {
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
func (g *grower) search(parts []sweep.Part, input int, least func(known float64) float64) split {
	c := &g.columns[input]
	g.All.Reset()
	g.Keys = g.Keys[:0]
	for i, p := range parts {
		v := c.values[p.Row]
		if math.IsNaN(v) {
			continue
		}
		g.Count(&g.All, p)
		if c.labels > 0 {
			g.Keys = append(g.Keys, sweep.NewKey(uint32(v), i))
		} else {
			g.Keys = append(g.Keys, sweep.NewKey(c.ranks[p.Row], i))
		}
	}
	s := split{input: input, known: g.All.Weight}
	enough := least(s.known) - tiny
	if len(g.Keys) < 2 || s.known < 2*enough {
		return s
	}
	slices.Sort(g.Keys)
	if c.labels > 0 {
		g.byLabel(&s, parts, enough)
	} else {
		g.byThreshold(&s, parts, enough)
	}
	return s
}

func (g *grower) byLabel(s *split, parts []sweep.Part, enough float64) {
	gain, large := g.impurity(&g.All), 0
	g.Left.Reset()
	for i, key := range g.Keys {
		g.Count(&g.Left, parts[key.Position()])
		if g.EndsRun(i) {
			gain -= g.impurity(&g.Left)
			s.spread += xLogX(g.Left.Weight)
			if g.Left.Weight >= enough {
				large++
			}
			g.Left.Reset()
		}
	}
	if large >= 2 {
		s.choices = 1
		if gain > tiny {
			s.gain = gain
		}
	}
}

func (g *grower) byThreshold(s *split, parts []sweep.Part, enough float64) {
	whole, values := g.impurity(&g.All), g.columns[s.input].values
	for low, high := range g.Cuts(parts, enough) {
		s.choices++
		if gain := whole - g.impurity(&g.Left) - g.impurity(&g.Right); gain > s.gain+tiny {
			s.gain, s.spread = gain, xLogX(g.Left.Weight)+xLogX(g.Right.Weight)
			s.threshold = sweep.Between(values[parts[low].Row], values[parts[high].Row])
		}
	}
}
