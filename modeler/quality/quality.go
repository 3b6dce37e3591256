// Package quality scores predictions against measurements.
package quality

import (
	"math"
	"slices"

	"hone/modeler/stats"
)

// The names of the measures.
const (
	Accuracy = "accuracy"
	Kappa    = "kappa"
	// UnseenAccuracy is on programs that were left out of the fit.
	UnseenAccuracy = "unseen_accuracy"
	// TimeLost is against the perfect choice, and TimeLostToFixed against the best
	// single variant; below zero it is time saved. Both are fractions, from the
	// geometric mean over the inputs.
	TimeLost        = "time_lost"
	TimeLostToFixed = "time_lost_to_fixed"
	// FailureRate is the share of inputs on which the chosen variant fails.
	FailureRate = "failure_rate"
	MAE         = "mae"
	RMSE        = "rmse"
	// LogRMSE is that of natural logarithms: about the relative error.
	LogRMSE = "log_rmse"
)

// z95 is the two-sided 95% point of the normal distribution.
const z95 = 1.96

// A Measure is an estimate with its 95% interval.
type Measure struct {
	Name  string  `msgpack:"name"`
	Value float64 `msgpack:"value"`
	Low   float64 `msgpack:"low"`
	High  float64 `msgpack:"high"`
}

// A Report holds the measures of one set of predictions.
type Report []Measure

// Find returns the measure of that name, if the report has it.
func (r Report) Find(name string) (Measure, bool) {
	at := slices.IndexFunc(r, func(m Measure) bool { return m.Name == name })
	if at < 0 {
		return Measure{}, false
	}
	return r[at], true
}

func (m Measure) mapped(name string, f func(float64) float64) Measure {
	return Measure{name, f(m.Value), f(m.Low), f(m.High)}
}

// Classes returns the accuracy and Cohen's kappa of at least one prediction.
// Where truth and predictions are all of one class, kappa is taken to be 1.
func Classes(truth, predicted []int) Report {
	classes := max(slices.Max(truth), slices.Max(predicted)) + 1
	really, said := make([]int, classes), make([]int, classes)
	right, coincidences := 0, 0
	for i, class := range truth {
		really[class]++
		said[predicted[i]]++
		if class == predicted[i] {
			right++
		}
	}
	for class := range classes {
		coincidences += really[class] * said[class]
	}
	accuracy := share(Accuracy, right, len(truth))
	chance := float64(coincidences) / float64(len(truth)*len(truth))
	if chance == 1 {
		chance = 0
	}
	return Report{accuracy, accuracy.mapped(Kappa, func(a float64) float64 { return max((a-chance)/(1-chance), -1) })}
}

// share gives Wilson's interval.
func share(name string, count, total int) Measure {
	p, spread := float64(count)/float64(total), z95*z95/float64(total)
	centre, radius := (p+spread/2)/(1+spread), math.Sqrt(spread*(p*(1-p)+spread/4))/(1+spread)
	return Measure{name, p, max(min(centre-radius, p), 0), min(max(centre+radius, p), 1)}
}

func mean(values []float64) Measure {
	summary := stats.Summarize(values)
	radius := z95 * math.Sqrt(summary.Variance/float64(summary.Count))
	return Measure{"", summary.Mean, summary.Mean - radius, summary.Mean + radius}
}

// Choices scores the variants chosen for at least one input. Each input has the
// log time of every variant, infinite if it fails, and the variant that is best.
// A choice that fails is wrong, and counts apart from the time lost.
func Choices(losses [][]float64, best, chosen []int) Report {
	report, fixed := Classes(best, chosen), bestFixed(losses)
	var lost, lostToFixed []float64
	for i, loss := range losses {
		if own := loss[chosen[i]]; !math.IsInf(own, 1) {
			lost = append(lost, max(own-loss[best[i]], 0))
			if !math.IsInf(loss[fixed], 1) {
				lostToFixed = append(lostToFixed, own-loss[fixed])
			}
		}
	}
	if len(lost) > 0 {
		report = append(report, mean(lost).mapped(TimeLost, func(x float64) float64 { return math.Expm1(max(x, 0)) }))
	}
	if len(lostToFixed) > 0 {
		report = append(report, mean(lostToFixed).mapped(TimeLostToFixed, math.Expm1))
	}
	return append(report, share(FailureRate, len(losses)-len(lost), len(losses)))
}

// bestFixed returns the variant that fails least, and of those is fastest.
func bestFixed(losses [][]float64) int {
	best, fewest, lowest := 0, math.MaxInt, 0.0
	for variant := range losses[0] {
		failures, sum := 0, 0.0
		for _, loss := range losses {
			if math.IsInf(loss[variant], 1) {
				failures++
			} else {
				sum += loss[variant] - slices.Min(loss)
			}
		}
		if failures < fewest || failures == fewest && sum < lowest {
			best, fewest, lowest = variant, failures, sum
		}
	}
	return best
}

// Values scores at least one prediction. Both lists hold natural logarithms.
func Values(truth, predicted []float64) Report {
	var absolute, squared, squaredLog []float64
	for i, log := range truth {
		miss := math.Exp(predicted[i]) - math.Exp(log)
		absolute, squared = append(absolute, math.Abs(miss)), append(squared, miss*miss)
		squaredLog = append(squaredLog, (predicted[i]-log)*(predicted[i]-log))
	}
	positive := func(x float64) float64 { return max(x, 0) }
	root := func(x float64) float64 { return math.Sqrt(positive(x)) }
	return Report{mean(absolute).mapped(MAE, positive), mean(squared).mapped(RMSE, root), mean(squaredLog).mapped(LogRMSE, root)}
}

// HigherIsBetter reports which way a measure improves.
func HigherIsBetter(name string) bool {
	return name == Accuracy || name == Kappa || name == UnseenAccuracy
}

// A Target is a value that a measure is to reach.
type Target struct {
	Name  string  `msgpack:"name"`
	Value float64 `msgpack:"value"`
}

// fewestForTarget is how many cases an interval needs before it is believed.
const fewestForTarget = 20

// Judge reports whether a report on so many cases seems to reach the target, and
// whether all of its interval does.
func (t *Target) Judge(report Report, cases int) (seems, sure bool) {
	m, found := report.Find(t.Name)
	if HigherIsBetter(t.Name) {
		return found && m.Value >= t.Value, found && m.Low >= t.Value && cases >= fewestForTarget
	}
	return found && m.Value <= t.Value, found && m.High <= t.Value && cases >= fewestForTarget
}
