package suite

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/heuristic"
)

// model learns each program's gains with a Gaussian process, and uses a few
// counters to tell which of those programs a new one resembles.
type model struct {
	Problem
	axes heuristic.Axes
}

const (
	// Choosing needs rougher hyperparameters than the final ranker does.
	chooseSteps, fitSteps = 6, 12
	// costPower is how much a program's run time counts against it.
	costPower = 0.5
	// leaders is how many suggestions, and rivals, are checked on every program.
	leaders = 5
)

// counters returns those to buy: what one run reads, but at least three. They
// are spread over the list, where neighbours tend to be alike.
func (m *model) counters(h History) (chosen []int) {
	supported := m.supported(h)
	n := min(max(m.PerRun, 3), len(supported))
	for i := range n {
		at, _ := slices.BinarySearch(supported, (2*i+1)*m.Counters/(2*n))
		for slices.Contains(chosen, supported[at%len(supported)]) {
			at++
		}
		chosen = append(chosen, supported[at%len(supported)])
	}
	slices.Sort(chosen)
	return chosen
}

// Choose buys the instances whose class, or whose place among their program's
// best settings or the suite's, is most in doubt for what they cost.
func (m *model) Choose(h History, candidates []Candidate, _ []float64, n int, _ *rand.Rand) (purchases []Purchase, _ []float64) {
	counters := m.counters(h)
	// A counter that replaces an unsupported one is needed once for each program.
	read := make([]bool, m.Programs)
	for _, in := range h.Instances {
		read[in.Program] = read[in.Program] || len(h.lacking(&in, counters).Counters) == 0
	}
	for _, in := range h.Instances {
		if !read[in.Program] && len(purchases) < n {
			purchases, read[in.Program] = append(purchases, h.lacking(&in, counters)), true
		}
	}
	processes := m.fit(h, chooseSteps)
	scores := m.scores(h, processes, candidates)
	// Once one of a program's instances is chosen, those like it tell less.
	discount := func(chosen Candidate) {
		p, point := &processes[chosen.Program], m.axes.Place(chosen.X)
		for i, c := range candidates {
			if c.Program == chosen.Program && scores[i] > 0 {
				k, _ := p.Kernel(m.axes, point, m.axes.Place(c.X))
				scores[i] *= 1 - 0.5*(k-1)*(k-1)
			}
		}
	}
	for _, c := range h.Pending {
		discount(c)
	}
	for range min(n-len(purchases), len(candidates)) {
		best := floats.MaxIdx(scores)
		purchases, scores[best] = append(purchases, Purchase{candidates[best], slices.Clone(counters)}), -1
		discount(candidates[best])
	}
	return purchases, nil
}

func (m *model) scores(h History, processes []process, candidates []Candidate) []float64 {
	costs := m.costs(h)
	leading := m.leading(h, processes)
	scores := make([]float64, len(candidates))
	for i, c := range candidates {
		p := &processes[c.Program]
		mean, deviation := p.predict(m.axes.Place(c.X))
		near := func(gain float64) float64 {
			return math.Exp(-(mean - gain) * (mean - gain) / (2 * deviation * deviation))
		}
		doubt := 0.1 + near(max(mean, slices.Max(append([]float64{0}, p.gains...))))
		if slices.ContainsFunc(leading, func(s heuristic.Suggestion) bool { return slices.Equal(s.X, c.X) }) {
			doubt += 5
		}
		var classDoubt float64
		for _, bound := range heuristic.Bounds {
			classDoubt += near(bound)
		}
		// A class counts as much as 3% of gain, if more than noise is in doubt.
		value := doubt*deviation + 0.03*classDoubt*deviation*deviation/(deviation*deviation+p.noise)
		scores[i] = value / math.Pow(costs[c.Program], costPower)
	}
	return scores
}

// leading returns the first suggestions among the settings that have gained,
// and the closest rivals of the very first.
func (m *model) leading(h History, processes []process) []heuristic.Suggestion {
	r := heuristic.Ranker{Axes: m.axes}
	for i := range processes {
		if p := &processes[i]; len(p.gains) > 0 {
			r.Programs = append(r.Programs, p.Profile)
		}
	}
	m.shortlist(&r, h, nil)
	ranked := r.Rank(nil, len(r.Settings))
	if len(ranked) > leaders {
		slices.SortStableFunc(ranked[leaders:], func(a, b heuristic.Suggestion) int { return cmp.Compare(b.Gain, a.Gain) })
	}
	return ranked[:min(2*leaders, len(ranked))]
}

// costs returns the seconds that an instance of each program is taken to cost.
// One without instances counts as almost free, so that each is tried early, and
// the others as at least a tenth of the mean, so that none takes every turn.
func (m *model) costs(h History) []float64 {
	const free = 1e-9
	costs, counts := make([]float64, m.Programs), make([]float64, m.Programs)
	for _, in := range h.Instances {
		counts[in.Program]++
		costs[in.Program] += (in.Cost - costs[in.Program]) / counts[in.Program]
	}
	least := 1e-3
	for _, cost := range costs {
		least += cost / float64(10*m.Programs)
	}
	for p := range costs {
		if costs[p] = max(costs[p], least); counts[p] == 0 {
			costs[p] = free
		}
	}
	return costs
}

func (m *model) Fit(h History, settings [][]float64, _ *rand.Rand) heuristic.Ranker {
	r := heuristic.Ranker{Axes: m.axes}
	for _, c := range m.counters(h) {
		var values []float64
		for _, readings := range h.Readings {
			if !math.IsNaN(readings[c]) {
				values = append(values, readings[c])
			}
		}
		if len(values) > 1 && slices.Min(values) < slices.Max(values) {
			r.Counters, r.Scales = append(r.Counters, c), append(r.Scales, spread(values))
		}
	}
	for program, p := range m.fit(h, fitSteps) {
		if len(p.Points) > 0 {
			p.Readings = r.Select(h.Readings[program])
			r.Programs = append(r.Programs, p.Profile)
		}
	}
	m.shortlist(&r, h, settings)
	return trustResemblance(r)
}
