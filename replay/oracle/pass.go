package oracle

import "math"

// A Pass joins the runs of a configuration on each input into one sample: the
// geometric mean of their values, for the sum of their costs.
type Pass struct {
	Value, Seconds float64
	position, runs int
}

// Add takes a successful run of the pass at a position in a round, and reports
// whether that pass is now whole. What an earlier pass left is dropped.
func (p *Pass) Add(position, inputs int, value, seconds float64) bool {
	if p.runs == 0 || position != p.position {
		*p = Pass{Value: 1, position: position}
	}
	p.Value, p.Seconds, p.runs = p.Value*math.Pow(value, 1/float64(inputs)), p.Seconds+seconds, p.runs+1
	return p.runs == inputs
}
