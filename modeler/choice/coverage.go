package choice

import "math"

// A coverage finds the regions that lie far from all known inputs.
type coverage struct {
	axes   []axis
	points []point
	// nearest holds the squared distance from each of the first points, which
	// are in random order, to a known input.
	nearest []float64
}

func newCoverage(axes []axis, points, known []point) *coverage {
	const surveyed, maxKnown = 250, 4000
	c := &coverage{axes: axes, points: points, nearest: make([]float64, min(len(points), surveyed))}
	for i := range c.nearest {
		c.nearest[i] = 12 * float64(len(axes)) // the diagonal of the space
	}
	for _, p := range thin(known, maxKnown) {
		c.add(p)
	}
	return c
}

func (c *coverage) add(known point) {
	for i, d := range c.nearest {
		c.nearest[i] = min(d, apart(c.axes, c.points[i], known))
	}
}

// emptiest returns the point, not yet taken, that would bring the others
// closest to a known input. The farthest point would be on an edge, where half
// of what it reveals is outside the space.
func (c *coverage) emptiest(taken []bool) int {
	best, most := -1, math.Inf(-1)
	for i, p := range c.points {
		if i >= len(c.nearest) && best >= 0 {
			break
		}
		if taken[i] {
			continue
		}
		gain := 0.0
		for j, d := range c.nearest {
			if d > 0 {
				gain += max(d-apart(c.axes, p, c.points[j]), 0)
			}
		}
		if gain > most {
			best, most = i, gain
		}
	}
	return best
}
