// Package stats holds the statistics by which hone compares measurements.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Summary describes samples of one quantity.
type Summary struct {
	Mean     float64
	Variance float64
	Count    int
	// Freedom is the degrees of freedom of Variance.
	Freedom float64
}

// Summarize needs at least one sample. The variance of one is zero.
func Summarize(samples []float64) Summary {
	if len(samples) == 1 {
		return Summary{Mean: samples[0], Count: 1}
	}
	// Without weights gonum adds in an order that depends on where the slice
	// lies in memory, and a replay would differ in the last bit.
	mean, variance := stat.MeanVariance(samples, slices.Repeat([]float64{1}, len(samples)))
	return Summary{mean, max(variance, 0), len(samples), float64(len(samples) - 1)}
}

// WithPrior pools the variance with one known from elsewhere, which lets a
// single sample be tested.
func (s Summary) WithPrior(variance, freedom float64) Summary {
	s.Variance = (s.Variance*s.Freedom + variance*freedom) / (s.Freedom + freedom)
	s.Freedom += freedom
	return s
}

// Difference returns the mean as a difference from zero, as for paired samples.
func (s Summary) Difference() Difference {
	return Difference{s.Mean, math.Sqrt(s.Variance / float64(s.Count)), s.Freedom}
}

// A Difference is an estimate whose error follows Student's t distribution.
// Its tests hold for one look at a fixed number of samples.
type Difference struct {
	Estimate, Error, Freedom float64
}

// Welch returns the difference a - b between means whose variances may differ,
// with the degrees of freedom of the Welch-Satterthwaite formula.
func Welch(a, b Summary) Difference {
	va, vb := a.Variance/float64(a.Count), b.Variance/float64(b.Count)
	freedom := (va + vb) * (va + vb) / (va*va/a.Freedom + vb*vb/b.Freedom)
	return Difference{a.Mean - b.Mean, math.Sqrt(va + vb), freedom}
}

// Above returns the one-sided p-value of the claim that the difference exceeds x.
func (d Difference) Above(x float64) float64 {
	if d.Error == 0 {
		if d.Estimate > x {
			return 0
		}
		return 1
	}
	return distuv.StudentsT{Sigma: 1, Nu: d.Freedom}.Survival((d.Estimate - x) / d.Error)
}

// Below returns the one-sided p-value of the claim that the difference is under x.
func (d Difference) Below(x float64) float64 {
	d.Estimate = -d.Estimate
	return d.Above(-x)
}

// Within returns the p-value of the claim that the difference lies within
// margin of zero: an equivalence test made of two one-sided tests.
func (d Difference) Within(margin float64) float64 { return max(d.Above(-margin), d.Below(margin)) }

// mixturePrecision tunes SequentialRadius for effects of about one standard
// deviation, where most confirmations are decided.
const mixturePrecision = 0.5

// SequentialRadius returns the half-width of an interval around the mean that
// covers the true mean at every sample size at once with probability 1-alpha,
// so it may be looked at after each sample. It is infinite for too few samples.
//
// It inverts the scale-invariant t test martingale under a Gaussian mixture of
// effect sizes with precision c:
//
//	sqrt(c/(n+c)) * (1 - S²/((n+c)V))^(-n/2) >= 1/alpha
//
// where S and V are the sums of the deviations and of their squares.
//
// The degrees of freedom of a prior count as further samples of the spread, but
// not of the mean, so two samples can suffice. The coverage then holds on average
// over variances that scatter about the prior's as a scaled inverse chi-squared.
func SequentialRadius(s Summary, alpha float64) float64 {
	n, c := float64(s.Count), mixturePrecision
	a := math.Pow(alpha*alpha*c/(n+c), 1/(s.Freedom+1))
	room := (n+c)*a - c
	if room <= 0 {
		return math.Inf(1)
	}
	return math.Sqrt(s.Variance * s.Freedom / n * (n + c) * (1 - a) / room)
}

// Median returns the middle of at least one sample.
func Median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	low, high := sorted[(len(sorted)-1)/2], sorted[len(sorted)/2]
	return low/2 + high/2
}

// MedianInterval returns order statistics that enclose the median with at
// least 95% confidence; with fewer than six samples, their whole range.
func MedianInterval(samples []float64) (low, high float64) {
	sorted := slices.Sorted(slices.Values(samples))
	below := distuv.Binomial{N: float64(len(sorted)), P: 0.5}
	rank := 0
	for below.CDF(float64(rank+1)) <= 0.025 {
		rank++
	}
	return sorted[rank], sorted[len(sorted)-1-rank]
}

// Fences returns Tukey's fences, beyond which a sample is an outlier. The
// quartiles count as at least minRange apart, as those of a few samples can
// coincide by chance. Under three samples have no outliers.
func Fences(samples []float64, minRange float64) (low, high float64) {
	if len(samples) < 3 {
		return math.Inf(-1), math.Inf(1)
	}
	sorted := slices.Sorted(slices.Values(samples))
	quarter := (len(sorted) + 1) / 4
	first, third := sorted[quarter], sorted[len(sorted)-1-quarter]
	reach := 1.5 * max(third-first, minRange)
	return first - reach, third + reach
}
