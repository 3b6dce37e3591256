// Package dynatree is regression by Dynamic Trees (Taddy, Gramacy and Polson,
// 2011): a cloud of random trees that learns one row at a time by particle
// learning, and says where another row would teach it most.
//
// Each row weighs the trees by how well they predicted it and resamples them.
// Every copy then stays, prunes or grows at the row's leaf, by the posterior
// odds of the three. The prior on noise is improper, so the units of y matter:
// multiplying y by k multiplies the odds of every split by k.
//
// Particles descend from few ancestors, so they share their subtrees, and
// trees that cut out the same box share its statistics. All work is done once
// for each distinct node or box, not once for each particle.
package dynatree

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Options say what kind of cloud to make.
type Options struct {
	Particles int  // 1,000 unless positive
	Linear    bool // leaves fit a plane, not a constant
}

// A Cloud is a posterior over regression trees. It depends only on the rows,
// their order and the random source; predicting changes nothing in it.
type Cloud struct {
	options Options
	rng     *rand.Rand
	data    dataset
	forest  forest
	fit     *fit // scratch
	grower  grower
	step    step
}

// New returns a cloud with no rows. It keeps rng, and draws from it only in
// [Cloud.Add].
func New(inputs int, options Options, rng *rand.Rand) *Cloud {
	if options.Particles <= 0 {
		options.Particles = 1000
	}
	c := &Cloud{options: options, rng: rng, data: newDataset(inputs)}
	c.reset()
	return c
}

// reset makes every particle one empty leaf.
func (c *Cloud) reset() {
	if c.options.Linear {
		c.data.regressOnVarying()
	}
	c.fit = newFit(&c.data)
	c.forest = newForest(c.options.Particles, newMoments(len(c.data.regressors)))
	c.grower.running = newMoments(len(c.data.regressors))
}

// Len returns the number of rows added.
func (c *Cloud) Len() int { return len(c.data.y) }

// Add learns that y was seen at x. It panics unless x has one value for each
// input and all values are finite.
//
// An input is ignored for as long as it has had only one value.
func (c *Cloud) Add(x []float64, y float64) {
	c.check(x)
	if !finite(y) {
		panic(fmt.Sprintf("dynatree: the response at %v is %v; it must be finite", x, y))
	}
	first := c.Len()
	c.data.add(x, y)
	if c.options.Linear && len(c.data.varying) > len(c.data.regressors) {
		// Another slope changes the size and the score of every leaf.
		c.reset()
		first = 0
	}
	for row := first; row < c.Len(); row++ {
		c.learn(int32(row))
	}
}

func (c *Cloud) check(x []float64) {
	if len(x) != len(c.data.columns) || slices.ContainsFunc(x, func(v float64) bool { return !finite(v) }) {
		panic(fmt.Sprintf("dynatree: the point %v must have %d finite values", x, len(c.data.columns)))
	}
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
