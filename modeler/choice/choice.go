// Package choice learns which of several variants is best for each input.
//
// [Label] decides how often to sample the variants at one input. A [Learner]
// picks the inputs to label, and distils what it has learned into a small
// decision tree.
//
// Results depend only on the arguments, so replaying a log repeats them bit
// for bit.
package choice

import (
	"math/rand/v2"

	"hone/modeler/domain"
	"hone/modeler/heuristic"
)

// A Problem is a choice among variants over a space of inputs.
type Problem struct {
	Inputs   []domain.Input
	Variants int
	// Preferred is the variant that wins a tie.
	Preferred int
}

// An Example is a labelled input.
type Example struct {
	X []float64
	// Losses holds each variant's typical ln(value), or +Inf if it failed or
	// is not allowed. Lower is better, and at least one is finite.
	Losses []float64
	// Counts holds the number of samples of each variant.
	Counts []int
	Best   int
	// Cost is the time spent on the example, in seconds.
	Cost float64
}

// A Learner picks inputs to label and learns from their labels.
type Learner interface {
	// Choose returns the positions of up to n distinct candidates to label
	// next. The pending inputs are being labelled. State is what the last call
	// returned as next, or nil.
	Choose(examples []Example, pending, candidates [][]float64, state []float64, n int, rng *rand.Rand) (picks []int, next []float64)

	// Fit needs at least one example. The unlabelled inputs are a random
	// sample of the valid ones, or all of them.
	Fit(examples []Example, unlabelled [][]float64, rng *rand.Rand) heuristic.Tree
}
