package choice

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A contest is a comparison of two variants, with a < b. Its gap is positive
// where a is the worse. If a == b, it is positive where that variant fails.
type contest struct{ a, b int }

// A model predicts contests. Each has its own ensemble, fitted when first
// needed: a ratio of two times is far simpler than either, or than a ratio to
// the best, and does not depend on their unit.
type model struct {
	Problem
	axes     []axis
	examples []Example
	points   []point
	rng      *rand.Rand

	order     []int // the variants that ever worked, most wins first
	fails     []bool
	deciding  map[contest]bool // between the best two at some example, or about a failure
	limit     effort           // for each of those
	ensembles map[contest]ensemble
}

func newModel(p Problem, axes []axis, examples []Example, limit effort, rng *rand.Rand) *model {
	m := &model{
		Problem: p, axes: axes, examples: examples, points: newPoints(axes, inputsOf(examples)), rng: rng,
		fails: make([]bool, p.Variants), deciding: map[contest]bool{}, ensembles: map[contest]ensemble{},
	}
	wins, works := make([]int, p.Variants), make([]bool, p.Variants)
	for _, e := range examples {
		wins[e.Best]++
		rest := slices.Clone(e.Losses)
		rest[e.Best] = math.Inf(1)
		if second := lowest(rest, p.Preferred); second >= 0 {
			m.deciding[between(e.Best, second)] = true
		}
		for v := range works {
			works[v], m.fails[v] = works[v] || !e.failed(v), m.fails[v] || e.failed(v)
		}
	}
	for v := range works {
		if works[v] {
			m.order = append(m.order, v)
			if m.fails[v] {
				m.deciding[contest{v, v}] = true
			}
		}
	}
	slices.SortStableFunc(m.order, func(u, v int) int { return cmp.Compare(wins[v], wins[u]) })

	m.limit = limit
	m.limit.budget /= float64(max(len(m.deciding), 1))
	if len(m.order) > 4 {
		m.limit.members, m.limit.capacity = 2, limit.capacity/2
	}
	return m
}

func (e *Example) failed(variant int) bool { return math.IsInf(e.Losses[variant], 1) }

func between(u, v int) contest { return contest{min(u, v), max(u, v)} }

// observations returns what the examples say of a contest.
func (m *model) observations(c contest) []observation {
	// Large gaps are compressed, as only the sign of the gap matters.
	const knee, verdict = 0.7, 0.5
	var observed []observation
	for i := range m.examples {
		e := &m.examples[i]
		switch {
		case c.a == c.b && e.failed(c.a):
			observed = append(observed, observation{m.points[i], verdict, 1})
		case c.a == c.b:
			observed = append(observed, observation{m.points[i], -verdict, 1})
		case !e.failed(c.a) && !e.failed(c.b):
			noisiness := 1/float64(max(e.Counts[c.a], 1)) + 1/float64(max(e.Counts[c.b], 1))
			observed = append(observed, observation{m.points[i], knee * math.Asinh((e.Losses[c.a]-e.Losses[c.b])/knee), noisiness})
		}
	}
	return observed
}

func (m *model) ensemble(c contest) ensemble {
	if m.ensembles[c] == nil {
		limit := m.limit
		if !m.deciding[c] {
			limit.members, limit.budget = limit.members/2, limit.budget/float64(len(m.order))
		}
		m.ensembles[c] = newEnsemble(m.axes, m.observations(c), limit, m.rng)
	}
	return m.ensembles[c]
}

// A forecast is what a model expects at one point.
type forecast struct {
	winner int
	// behind holds each variant's gap to the winner, and failing its contest
	// about failure. They are zero where there is no such contest.
	behind, failing []belief
}

// forecast holds a knock-out at each point among the variants that should work
// there, and then compares all others with the winner.
func (m *model) forecast(points []point) []forecast {
	forecasts := make([]forecast, len(points))
	cells := make([]belief, 2*m.Variants*len(points))
	for i := range forecasts {
		own := cells[2*m.Variants*i:]
		forecasts[i] = forecast{m.order[0], own[:m.Variants], own[m.Variants : 2*m.Variants]}
	}
	for _, v := range m.order {
		if m.fails[v] {
			for i, b := range m.ensemble(contest{v, v}).predict(points) {
				forecasts[i].failing[v] = b
			}
		}
	}
	for _, v := range m.order[1:] {
		m.challenge(v, points, forecasts)
		for i := range forecasts {
			f := &forecasts[i]
			own, held, gap := max(f.failing[v].mean, 0), max(f.failing[f.winner].mean, 0), f.behind[v]
			if own < held || own == held && gap.mean < 0 {
				clear(f.behind)
				f.behind[f.winner], f.winner = belief{-gap.mean, gap.deviation}, v
			}
		}
	}
	for _, v := range m.order {
		m.challenge(v, points, forecasts)
	}
	return forecasts
}

// challenge predicts how far v is behind each winner, where that is unknown.
func (m *model) challenge(v int, points []point, forecasts []forecast) {
	held := make([][]int, m.Variants)
	for i, f := range forecasts {
		if f.winner != v && f.behind[v] == (belief{}) {
			held[f.winner] = append(held[f.winner], i)
		}
	}
	for winner, positions := range held {
		if len(positions) == 0 {
			continue
		}
		for i, b := range m.ensemble(between(v, winner)).predict(gather(points, positions)) {
			if v > winner {
				b.mean = -b.mean
			}
			// The preferred variant wins ties, which reach up to indifference.
			switch m.Preferred {
			case v:
				b.mean -= indifference / 2
			case winner:
				b.mean += indifference / 2
			}
			forecasts[positions[i]].behind[v] = b
		}
	}
}

// positive returns the chance that the gap is above zero, or 0 if there is no
// contest. It follows Student's t with four degrees of freedom, since models of
// run time are wrong more often than a normal law allows.
func (b belief) positive() float64 {
	if b.deviation == 0 {
		return 0
	}
	sine := b.mean / math.Sqrt(b.mean*b.mean+4*b.deviation*b.deviation)
	return 0.5 + sine*(3-sine*sine)/4
}

// negative is like positive.
func (b belief) negative() float64 { return belief{-b.mean, b.deviation}.positive() }
