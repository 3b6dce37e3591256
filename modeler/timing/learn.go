package timing

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/linear"
)

// longestStep limits how far the log of a hyperparameter moves at once.
const longestStep = 2

// A pull is what the likelihood says of the log of one hyperparameter: its
// derivative, and a stand-in for its curvature.
type pull struct{ slope, curvature float64 }

// learn takes one Newton step towards the posterior mode of the kernel's
// weights and the noise. The derivatives are 5.9 of Rasmussen and Williams.
func (p *process) learn() {
	inverse := p.Factor.Inverse()
	weights := pool(p.kernel, p.pulls(inverse))
	p.learnNoise(inverse)
	p.use(weights)
	p.condition()
}

// pulls returns the pull on each weight. Points that agree on an axis are
// equally far from all others along it, so their rows are added up first.
func (p *process) pulls(inverse linear.Triangle) [][]pull {
	n := len(p.points)
	fit, complexity := linear.NewTriangle(n), linear.NewTriangle(n)
	for i := range n {
		for j, slope := range p.Slope[i][:i] {
			fit[i][j], complexity[i][j] = p.Alpha[i]*p.Alpha[j]/p.Amplitude*slope, inverse[i][j]*slope
		}
	}
	pulls := make([][]pull, len(p.axes))
	fits, complexities := make([]float64, n), make([]float64, n)
	for i := range p.axes {
		a := &p.axes[i]
		pulls[i] = make([]pull, len(a.views))
		for _, group := range a.group(p.points) {
			last := group[len(group)-1]
			clear(fits)
			clear(complexities)
			for _, row := range group {
				floats.AddScaled(fits[:row], 1, fit[row][:row])
				floats.AddScaled(complexities[:row], 1, complexity[row][:row])
			}
			for f, v := range a.views {
				apart := p.scratch[:last]
				v.distances(apart, p.codes[i][f][last], p.codes[i][f])
				cost := p.weights[i][f] * floats.Dot(complexities[:last], apart)
				pulls[i][f].slope += p.weights[i][f]*floats.Dot(fits[:last], apart) - cost
				pulls[i][f].curvature += cost
			}
		}
	}
	return pulls
}

// group returns the positions of the points that share each value.
func (a *axis) group(points [][]float64) [][]int {
	var groups [][]int
	found := map[float64]int{}
	for i, x := range points {
		v := a.value(x)
		g, ok := found[v]
		if !ok {
			g, found[v], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[g] = append(groups[g], i)
	}
	return groups
}

// pool returns the kernel after a Newton step under a hierarchical prior. The
// log of a weight departs from its prior by the sum of four normal effects:
// one common to all, one for its axis, one for its view and one of its own.
// So what is learned of one tile size carries over to the others.
func pool(now kernel, pulls [][]pull) kernel {
	variances := [...]float64{0.5, 1.5, 1} // of the shared effects
	const ownVariance, sweeps = 1, 12

	// Each pull is like a noisy sight of the departure.
	type sight struct {
		rest, precision float64 // of what the shared effects leave unexplained
		shared          float64
		groups          [len(variances)]int
	}
	var sights []sight
	next := priorKernel(now.axes, now.roughness)
	for i := range now.axes {
		for f, v := range now.axes[i].views {
			curvature := math.Abs(pulls[i][f].curvature) + linear.MinVariance
			sights = append(sights, sight{
				rest:      math.Log(now.weights[i][f]/next.weights[i][f]) + pulls[i][f].slope/curvature,
				precision: 1 / (1/curvature + ownVariance),
				groups:    [...]int{0, i, int(v)},
			})
		}
	}
	groups := max(len(now.axes), int(views))
	effects := matrix(len(variances), groups)
	for range sweeps {
		for e, variance := range variances {
			steps, precisions := make([]float64, groups), make([]float64, groups)
			for _, s := range sights {
				steps[s.groups[e]] += s.precision * s.rest
				precisions[s.groups[e]] += s.precision
			}
			for g := range steps {
				steps[g] = (steps[g] - effects[e][g]/variance) / (precisions[g] + 1/variance)
				effects[e][g] += steps[g]
			}
			for i := range sights {
				s := &sights[i]
				s.rest, s.shared = s.rest-steps[s.groups[e]], s.shared+steps[s.groups[e]]
			}
		}
	}
	for i, weights := range next.weights {
		for f, prior := range weights {
			s := sights[0]
			step := s.shared + ownVariance*s.precision*s.rest - math.Log(now.weights[i][f]/prior)
			weights[f], sights = now.weights[i][f]*math.Exp(max(-longestStep, min(step, longestStep))), sights[1:]
		}
	}
	return next
}

// learnNoise updates the noise. It has Student's t distribution, so that a
// disturbed run bends the model little: a point's share follows its expected
// squared error, as in the EM algorithm.
func (p *process) learnNoise(inverse linear.Triangle) {
	const priorVariance, least = 3, 1e-6
	total := pull{-math.Log(p.noise/priorNoise) / priorVariance, 1.0 / priorVariance}
	for i, row := range inverse {
		v := p.noiseAt(i)
		excess := v * (p.Alpha[i]*p.Alpha[i]/p.Amplitude - row[i])
		total.slope += excess / 2
		total.curvature += v * row[i] / 2
		p.noisiness[i] = (p.tails + p.noisiness[i]*(1+excess)) / (p.tails + 1)
	}
	step := max(-longestStep, min(total.slope/total.curvature, longestStep))
	p.noise = max(p.noise*math.Exp(step), least)
}
