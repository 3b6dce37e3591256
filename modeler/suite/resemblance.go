package suite

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/heuristic"
	"hone/modeler/stats"
)

// recognition is the reach at which counters only tell the suite's own programs apart.
const recognition = 1e-3

// spread returns the mean distance of values from their median.
func spread(values []float64) (mean float64) {
	median := stats.Median(values)
	for _, v := range values {
		mean += math.Abs(v-median) / float64(len(values))
	}
	return mean
}

// trustResemblance sets how far programs with like counters are taken to behave
// alike, judged by all counters or by one. It trusts that only if, with each
// program left out in turn, the first suggestions are better by 1% and two
// standard errors. Chance alone can give either.
func trustResemblance(r heuristic.Ranker) heuristic.Ranker {
	const worthwhile = 0.01
	r.Reach = recognition
	if len(r.Programs) < 4 || len(r.Settings) == 0 {
		return r
	}
	gains := make([][]float64, len(r.Programs))
	for _, x := range r.Settings {
		for p, gain := range r.GainsAt(x) {
			gains[p] = append(gains[p], gain)
		}
	}
	views := []heuristic.Ranker{r}
	for counter := range r.Counters {
		views = append(views, byOneCounter(r, counter))
	}
	best, most, plain := r, worthwhile, firstGains(&r, gains)
	for _, view := range views {
		for _, view.Reach = range []float64{0.3, 1, 3} {
			advantages := firstGains(&view, gains)
			floats.Sub(advantages, plain)
			advantage := stats.Summarize(advantages).Difference()
			if sure := advantage.Estimate - 2*advantage.Error; sure > most {
				best, most = view, sure
			}
		}
	}
	return best
}

func byOneCounter(r heuristic.Ranker, at int) heuristic.Ranker {
	r.Counters, r.Scales, r.Programs = r.Counters[at:at+1], r.Scales[at:at+1], slices.Clone(r.Programs)
	for p := range r.Programs {
		r.Programs[p].Readings = r.Programs[p].Readings[at : at+1]
	}
	return r
}

// firstGains returns what each program gains from the first suggestion of the others.
func firstGains(r *heuristic.Ranker, gains [][]float64) []float64 {
	first := make([]float64, len(gains))
	for p := range gains {
		expected := make([]float64, len(r.Settings))
		for q, share := range r.Shares(r.Programs[p].Readings, p) {
			floats.AddScaled(expected, share, gains[q])
		}
		first[p] = gains[p][floats.MaxIdx(expected)]
	}
	return first
}
