package unrolling

import (
	"math"
	"math/rand/v2"

	"hone/modeler/network"
	"hone/modeler/tree"
)

// A guess says whether unrolling helps. A sure one is further from zero than the
// 95% bound of the training error, which only a network has.
type guess struct{ helps, sure bool }

// A learner is fitted to at least one sample that has a gain by the factor.
type learner func(training []Sample, factor int, rng *rand.Rand) func(Sample) guess

// The learners' names, less those of the thesis.
const (
	DefaultLearner  = "default"
	MajorityLearner = "majority"
)

// Learners lists their names. The letter is the feature set.
var Learners = []string{
	DefaultLearner, MajorityLearner, "network-a", "network-b", "network-a-validated", "network-b-validated", "c45-a", "c45-b", "c45-a-pruned", "c45-b-pruned",
}

var learners = map[string]learner{
	DefaultLearner: fitDefault, MajorityLearner: fitMajority,
	"network-a": fitNetwork(setA, false), "network-b": fitNetwork(setB, false),
	"network-a-validated": fitNetwork(setA, true), "network-b-validated": fitNetwork(setB, true),
	"c45-a": fitC45(setA, false), "c45-b": fitC45(setB, false),
	"c45-a-pruned": fitC45(setA, true), "c45-b-pruned": fitC45(setB, true),
}

// setA and setB are tables 5.2 and 5.3 of the thesis.
func setA(s Sample) []float64 {
	return append(floats(s.Workload.Threads, s.Depth, s.Statements, s.FloatAdds, s.FloatMuls, s.FloatPows, s.FloatVars), s.Trips)
}

func setB(s Sample) []float64 {
	return append(floats(s.Workload.Threads, s.Depth, s.Statements, s.FloatOps, s.FloatVars), s.Trips)
}

func floats(counts ...int) []float64 {
	values := make([]float64, len(counts))
	for i, count := range counts {
		values[i] = float64(count)
	}
	return values
}

func table(samples []Sample, factor int, features func(Sample) []float64) (x [][]float64, gains []float64) {
	for _, s := range samples {
		x, gains = append(x, features(s)), append(gains, s.Gain(factor).Gain)
	}
	return x, gains
}

func fitMajority(training []Sample, factor int, _ *rand.Rand) func(Sample) guess {
	helped := 0
	for _, s := range training {
		if s.Gain(factor).Gain > 0 {
			helped++
		}
	}
	return func(Sample) guess { return guess{helps: 2*helped > len(training)} }
}

func fitNetwork(features func(Sample) []float64, validate bool) learner {
	return func(training []Sample, factor int, rng *rand.Rand) func(Sample) guess {
		x, gains := table(training, factor, features)
		fitted, squares := network.Fit(x, gains, validate, rng), 0.0
		for i, gain := range gains {
			squares += math.Pow(gain-fitted.Predict(x[i]), 2)
		}
		bound := 1.96 * math.Sqrt(squares/float64(len(gains)))
		return func(s Sample) guess {
			gain := fitted.Predict(features(s))
			return guess{gain > 0, math.Abs(gain) > bound}
		}
	}
}

func fitC45(features func(Sample) []float64, pruned bool) learner {
	return func(training []Sample, factor int, _ *rand.Rand) func(Sample) guess {
		x, classes := table(training, factor, features)
		for i, gain := range classes {
			classes[i] = bit(gain > 0)
		}
		fitted := tree.NewC45(tree.Data{X: x, Y: classes, Classes: 2}, pruned)
		return func(s Sample) guess { return guess{helps: fitted.Classify(features(s)) == 1} }
	}
}

func bit(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
