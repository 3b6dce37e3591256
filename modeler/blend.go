package modeler

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"hone/events"
	"hone/modeler/surrogate"
)

// DrawWeights returns a random trade-off between some objectives, as in
// Knowles's ParEGO, 2006. Half of them favour one objective by far.
func DrawWeights(objectives int, rng *rand.Rand) []float64 {
	weights := make([]float64, objectives)
	for k := range weights {
		weights[k] = rng.ExpFloat64()
	}
	if rng.IntN(2) == 0 {
		weights[rng.IntN(objectives)] += 12
	}
	floats.Scale(1/floats.Norm(weights, 1), weights)
	return weights
}

// Blend returns the history of a run, with the losses by its objectives made one.
//
// The model of flags needs effects that add up, so it gets their weighted sum.
// Otherwise the largest weighted share of each objective's range counts most,
// which also reaches the hollows of a front.
func Blend(ledger *events.Ledger, weights []float64) (surrogate.History, []int) {
	history, trials := History(ledger)
	if len(weights) == 0 || len(ledger.Ranking()) == 0 {
		return history, trials
	}
	lows, spans := ledger.Ranges()
	for i, id := range trials {
		var sum, shares, largest float64
		for k, weight := range weights {
			loss := ledger.Trials[id].Subject.LossBy(k)
			share := weight * (loss - lows[k]) / spans[k]
			sum, shares, largest = sum+weight*loss, shares+share, math.Max(largest, share)
		}
		if history.Observed[i].Loss = sum; !ledger.ManyFlags {
			history.Observed[i].Loss = largest + 0.05*shares
		}
	}
	return history, trials
}
