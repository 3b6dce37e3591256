package modeler

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"hone/events"
	"hone/events/space"
	"hone/modeler/dynatree"
	"hone/modeler/timing"
)

// dynamicTrees learns run time as Ogilvie's Algorithm 2 and its two baselines
// do: on the values themselves, with a row for each visit to a configuration.
type dynamicTrees struct {
	*runTimes
	// varying lists the parameters that have several values.
	varying []int
	// cloud has been given the first absorbed visits, less the tests. It is a
	// function of those alone, however often it is asked.
	cloud    *dynatree.Cloud
	absorbed int
	lowest   float64
}

func newDynamicTrees(r *runTimes) *dynamicTrees {
	d := &dynamicTrees{runTimes: r, lowest: math.Inf(1)}
	for i := range r.book.Space.Params {
		if r.book.Space.Params[i].Size() > 1 {
			d.varying = append(d.varying, i)
		}
	}
	learning := r.book.Settings.Learning
	options := dynatree.Options{Particles: learning.Particles, Linear: learning.Linear}
	d.cloud = dynatree.New(len(d.varying), options, events.Random(r.book.Settings.Seed, events.Modeler, math.MaxInt32))
	return d
}

func (d *dynamicTrees) row(config space.Config) space.Config {
	row := make(space.Config, len(d.varying))
	for i, param := range d.varying {
		row[i] = config[param]
	}
	return row
}

func (d *dynamicTrees) catchUp() {
	for _, visit := range d.book.Visits[d.absorbed:] {
		if !visit.Case.Test {
			d.cloud.Add(d.row(visit.Case.Config), visit.Value)
			d.lowest = min(d.lowest, visit.Value)
		}
	}
	d.absorbed = len(d.book.Visits)
}

func (d *dynamicTrees) choose(candidates []space.Config, n int, _ []float64, rng *rand.Rand) *events.Shortlist {
	learning := d.book.Settings.Learning
	if d.catchUp(); d.cloud.Len() < events.SeedCases {
		return &events.Shortlist{Configs: candidates[:min(n, len(candidates))]}
	}
	if d.book.Settings.Strategy == events.StrategySequential {
		// A revisit ties with the untried points of its leaves, and chance decides.
		candidates = append(candidates, d.revisits(learning.Samples)...)
		rng.Shuffle(len(candidates), func(i, j int) { candidates[i], candidates[j] = candidates[j], candidates[i] })
	}
	if len(candidates) == 0 {
		return &events.Shortlist{}
	}
	var scores []float64
	switch rows := points(candidates, d.row); learning.Score {
	case events.ScoreALM:
		_, scores = d.cloud.Predict(rows)
	case events.ScoreALCPoints:
		scores = d.cloud.ALC(rows, rows)
	default:
		scores = d.cloud.ALC(rows, nil)
	}
	order := make([]int, len(candidates))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return &events.Shortlist{Configs: picked(candidates, order[:min(n, len(order))]), Absorbed: d.cloud.Len()}
}

// fit distils the cloud, which is far too large to keep, and never learns from tests.
func (d *dynamicTrees) fit(model *events.Model, _ []*events.Case, rng *rand.Rand) {
	if d.catchUp(); d.cloud.Len() == 0 {
		return
	}
	logs, _ := d.cloud.Predict(points(d.space.unlabelled, d.row))
	for i, value := range logs {
		logs[i] = math.Log(max(value, d.lowest/2)) // a linear leaf can go below zero
	}
	model.Formula = new(timing.Distil(d.space.inputs, points(d.space.unlabelled, whole), logs, rng))
}
