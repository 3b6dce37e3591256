package choice

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"hone/modeler/stats"
)

// The published bounds on the samples of a variant.
const minPublished, maxPublished = 10, 200

// LabelPublished is Algorithm 1 of Ogilvie (2017). From ten samples on, it
// drops outliers and tests the values for a difference, then for equivalence,
// and else asks for one more round. It looks many times at 95%, so it errs far
// more often than 5%.
//
// It departs from the thesis in three ways. Outliers are judged afresh on all
// samples, and count towards the cap, so that it ends. Each of many variants
// is tested against the leader. A tie that the preferred variant has no part
// in goes to the leader.
func LabelPublished(losses [][]float64, preferred int) Verdict {
	summaries := make([]stats.Summary, len(losses))
	v := Verdict{Losses: slices.Repeat([]float64{math.Inf(1)}, len(losses))}
	var working []int
	fewest := minPublished
	for i, samples := range losses {
		if len(samples) > 0 {
			summaries[i] = stats.Summarize(fencedValues(samples))
			v.Losses[i] = math.Log(summaries[i].Mean)
			working, fewest = append(working, i), min(fewest, len(samples))
		}
	}
	leader := lowest(v.Losses, preferred)
	if v.Best = leader; leader < 0 {
		return v
	}

	for _, i := range working {
		a, b := summaries[i], summaries[leader]
		if i == leader || min(a.Count, b.Count) < 2 || stats.Welch(a, b).Above(0) < errorRate/2 {
			continue
		}
		equivalent := a.Mean+halfInterval(a)-(b.Mean-halfInterval(b)) <= indifference*b.Mean
		open := !equivalent && min(len(losses[i]), len(losses[leader])) < maxPublished
		if v.Tie = true; open {
			v.Contenders = append(v.Contenders, i)
		}
		// A recording may end the race early, and too few samples show no tie.
		if i == preferred && (!open || a.Mean-b.Mean <= indifference*b.Mean) {
			v.Best = preferred
		}
	}
	switch {
	case fewest < minPublished:
		v.Contenders, v.Rounds = working, minPublished-fewest
	case len(v.Contenders) > 0:
		v.Contenders, v.Rounds = append(v.Contenders, leader), 1
		slices.Sort(v.Contenders)
	}
	return v
}

// fencedValues turns losses back into values, and drops those beyond Tukey's
// fences.
func fencedValues(losses []float64) []float64 {
	values := make([]float64, len(losses))
	for i, loss := range losses {
		values[i] = math.Exp(loss)
	}
	low, high := stats.Fences(values, 0)
	return slices.DeleteFunc(values, func(value float64) bool { return value < low || value > high })
}

// halfInterval returns half the width of the mean's 95% confidence interval.
func halfInterval(s stats.Summary) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: s.Freedom}.Quantile(1-errorRate/2) * s.Difference().Error
}
