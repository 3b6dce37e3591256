package choice

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/linear"
)

const (
	// screened is the most candidates to forecast for one rival.
	screened = 2000
	// shortlisted is the number of doubts whose covariances are computed.
	shortlisted = 120
	// maxCareful is the most picks of a batch that take each other into account.
	maxCareful = 32
	// unforeseen is the share of inputs presumed to lie on islands that the
	// model has no hint of. Exploring competes with the model's own doubts.
	unforeseen = 0.015
)

// Choose keeps no state: chains started afresh cannot stay stuck.
func (r *regression) Choose(examples []Example, pending, candidates [][]float64, _ []float64, n int, rng *rand.Rand) ([]int, []float64) {
	if n = min(n, len(candidates)); n <= 0 {
		return nil, nil
	}
	order := rng.Perm(len(candidates))
	order = order[:min(len(order), max(2*n, screened/max(r.Variants-1, 2)))]
	points := newPoints(r.axes, gather(candidates, order))
	awaited := newPoints(r.axes, thin(pending, maxCareful))
	gaps := newCoverage(r.axes, points, newPoints(r.axes, slices.Concat(inputsOf(examples), pending)))

	var list shortlist
	if len(examples) > 0 {
		list = newShortlist(newModel(r.Problem, r.axes, examples, choosing, rng), points, awaited, n)
	}
	exploring := min(unforeseen/(unforeseen+list.doubt), 0.5)
	taken := make([]bool, len(points))
	var picks []int
	for len(picks) < n {
		pick := -1
		if rng.Float64() >= exploring {
			pick = list.next(taken, len(picks) < maxCareful)
		}
		if pick < 0 {
			pick = gaps.emptiest(taken)
		}
		taken[pick] = true
		gaps.add(points[pick])
		picks = append(picks, order[pick])
	}
	return picks, nil
}

// A doubt is the chance that a contest overturns the winner at a candidate.
type doubt struct {
	contest
	candidate int
	chance    float64
}

// doubts lists those of a forecast.
func (f *forecast) doubts(list []doubt, candidate int) []doubt {
	for v, gap := range f.behind {
		fails := f.failing[v].positive()
		better := 1.0
		if v != f.winner {
			better = gap.negative()
			if fails < 0.5 && better > 0 {
				list = append(list, doubt{between(v, f.winner), candidate, min(better, 0.5) * (1 - fails)})
			}
		}
		if fails > 0 {
			list = append(list, doubt{contest{v, v}, candidate, better * min(fails, 1-fails)})
		}
	}
	return list
}

// A shortlist is a sample of doubts, drawn in proportion to their chances. The
// best one to settle is that which tells most about the others: the sum of its
// squared correlations with them is the share of their variance it removes.
type shortlist struct {
	panels []*panel
	// reserve holds more candidates, drawn likewise, for large batches.
	reserve []int
	// doubt is the expected share of wrong choices.
	doubt float64
}

// A panel holds the shortlisted doubts of one contest.
type panel struct {
	candidates []int
	// weights counts how often each was drawn, and thrift favours cheap ones.
	weights, thrift []float64
	joint           linear.Triangle // covariances of the candidates, then of pending points
	variances       []float64       // before any pick
	noise           float64
}

func newShortlist(m *model, points, pending []point, n int) shortlist {
	var doubts []doubt
	for i, f := range m.forecast(points) {
		doubts = f.doubts(doubts, i)
	}
	total := 0.0
	for _, d := range doubts {
		total += d.chance
	}
	list := shortlist{doubt: total / float64(len(points))}
	if total == 0 {
		return list
	}
	panels := map[contest]*panel{}
	var contests []contest
	drawSystematically(doubts, total/shortlisted, func(d doubt, times float64) {
		if panels[d.contest] == nil {
			panels[d.contest], contests = &panel{}, append(contests, d.contest)
		}
		p := panels[d.contest]
		p.candidates, p.weights = append(p.candidates, d.candidate), append(p.weights, times)
	})
	drawSystematically(doubts, total/float64(2*n), func(d doubt, _ float64) { list.reserve = append(list.reserve, d.candidate) })

	for _, c := range contests {
		p := panels[c]
		own := gather(points, p.candidates)
		p.thrift = m.thrift(own)
		p.joint, p.noise = m.ensemble(c).covariance(append(own, pending...))
		for i := range own {
			p.variances = append(p.variances, max(p.joint[i][i], linear.MinVariance))
		}
		for i := range pending {
			p.settle(len(own) + i)
		}
		list.panels = append(list.panels, p)
	}
	return list
}

// drawSystematically draws a doubt each time the running sum of chances
// passes a multiple of stride. The candidates are in random order.
func drawSystematically(doubts []doubt, stride float64, draw func(d doubt, times float64)) {
	sum := 0.5
	for _, d := range doubts {
		if sum += d.chance / stride; sum >= 1 {
			draw(d, math.Floor(sum))
			sum -= math.Floor(sum)
		}
	}
}

// thrift returns a factor that mildly favours points where the nearest example
// was cheap: a thousand times the cost must promise twice the gain.
func (m *model) thrift(points []point) []float64 {
	const exponent = -0.1
	known := thin(upTo(len(m.examples)), choosing.capacity)
	factors := make([]float64, len(points))
	for i, p := range points {
		nearest, least := 0, math.Inf(1)
		for _, k := range known {
			if d := apart(m.axes, p, m.points[k]); d < least && m.examples[k].Cost > 0 {
				nearest, least = k, d
			}
		}
		if factors[i] = 1; !math.IsInf(least, 1) {
			factors[i] = math.Pow(m.examples[nearest].Cost, exponent)
		}
	}
	return factors
}

// next returns a candidate that is not taken, or -1.
func (s *shortlist) next(taken []bool, careful bool) int {
	var best *panel
	position, most := 0, 0.0
	for _, p := range s.panels {
		for i := 0; careful && i < len(p.candidates); i++ {
			if gain := p.gain(i); gain > most && !taken[p.candidates[i]] {
				best, position, most = p, i, gain
			}
		}
	}
	if best != nil {
		best.settle(position)
		return best.candidates[position]
	}
	for ; len(s.reserve) > 0; s.reserve = s.reserve[1:] {
		if !taken[s.reserve[0]] {
			return s.reserve[0]
		}
	}
	return -1
}

func (p *panel) covariance(i, j int) float64 { return p.joint[max(i, j)][min(i, j)] }

func (p *panel) gain(i int) float64 {
	sum := 0.0
	for j, weight := range p.weights {
		c := p.covariance(i, j)
		sum += weight * c * c / p.variances[j]
	}
	return p.thrift[i] * sum / (max(p.joint[i][i], 0) + p.noise)
}

// settle conditions the covariances on a measurement at point i.
func (p *panel) settle(i int) {
	column := make([]float64, len(p.joint))
	for j := range column {
		column[j] = p.covariance(i, j)
	}
	for j, row := range p.joint {
		floats.AddScaled(row, -column[j]/(max(column[i], 0)+p.noise), column[:j+1])
	}
}
