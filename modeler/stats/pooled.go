package stats

import "math"

// PooledRadius is [SequentialRadius] for a summary whose variance is pooled
// with one known from elsewhere, by [Summary.WithPrior]. The prior's degrees of
// freedom count as further samples of the spread, but not of the mean, so two
// samples can suffice. The coverage holds on average over variances that
// scatter about the prior's as a scaled inverse chi-squared.
func PooledRadius(s Summary, alpha float64) float64 {
	n, c := float64(s.Count), mixturePrecision
	a := math.Pow(alpha*alpha*c/(n+c), 1/(s.Freedom+1))
	room := (n+c)*a - c
	if room <= 0 {
		return math.Inf(1)
	}
	return math.Sqrt(s.Variance * s.Freedom / n * (n + c) * (1 - a) / room)
}
