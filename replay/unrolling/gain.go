package unrolling

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"hone/events"
	"hone/modeler/stats"
)

// A Verdict says what unrolling a loop by a factor does.
type Verdict string

// The verdicts. A gain whose interval holds zero is a tie.
const (
	Faster Verdict = "faster"
	Slower Verdict = "slower"
	Tie    Verdict = "tie"
	// Unmeasured is a gain with fewer than two pairs of samples.
	Unmeasured Verdict = "unmeasured"
	// Ignored says that the compiler did not unroll the loop, or unrolled it even
	// when forbidden, and Replaced that it moved some of the work to a library.
	Ignored  Verdict = "ignored"
	Replaced Verdict = "replaced"
)

// Measured reports whether the gain is that of unrolling.
func (v Verdict) Measured() bool { return v == Faster || v == Slower || v == Tie }

// A Gain compares a variant with the one that forbids unrolling: (time without -
// time with) / time without, and its 95% interval.
type Gain struct {
	// Factor is the one asked for, or 0 for the code as it is written.
	Factor  int             `json:"factor"`
	Code    events.LoopCode `json:"code,omitzero"`
	Verdict Verdict         `json:"verdict"`
	Gain    float64         `json:"gain"`
	Low     float64         `json:"low"`
	High    float64         `json:"high"`
	// Seconds is the variant's mean time, in as many Pairs.
	Seconds float64 `json:"seconds"`
	Pairs   int     `json:"pairs"`

	trial int
}

// String gives a gain in percent with its interval, or the reason why there is none.
func (g *Gain) String() string {
	if !g.Verdict.Measured() {
		return string(g.Verdict)
	}
	text := fmt.Sprintf("%+.1f%% ±%.1f", 100*g.Gain, 50*(g.High-g.Low))
	if g.Verdict == Tie {
		text += " tie"
	}
	return text
}

// gains compares each variant that works with factor 1, in the rounds that timed both on one host.
func (s *Survey) gains(input int, seconds func(*events.Reading) float64) []Gain {
	type occasion struct {
		round int
		host  string
	}
	without := map[occasion]float64{}
	byTrial := make([][]*events.Sample, len(s.Trials))
	for _, sample := range s.timed {
		if sample.Input == input {
			byTrial[sample.Trial] = append(byTrial[sample.Trial], sample)
			if _, factor := s.Experiment.Variant(s.Trials[sample.Trial].Config); factor == 1 {
				without[occasion{sample.Round, sample.Host}] = seconds(sample.Reading)
			}
		}
	}
	var gains []Gain
	for _, trial := range s.Trials {
		variant, factor := s.Experiment.Variant(trial.Config)
		if variant == events.VariantCounted || trial.Built == nil || trial.Status.Failed() {
			continue
		}
		var before, after []float64
		for _, sample := range byTrial[trial.ID] {
			if time, paired := without[occasion{sample.Round, sample.Host}]; paired {
				before, after = append(before, time), append(after, seconds(sample.Reading))
			}
		}
		gain := compare(before, after)
		gain.Factor, gain.trial = factor, trial.ID
		gains = append(gains, gain)
	}
	return gains
}

// compare estimates a ratio of means from pairs, with the t interval of a ratio
// estimator. A time may be zero, so logarithms will not do.
func compare(without, with []float64) Gain {
	n := len(without)
	if n < 2 || stats.Summarize(without).Mean == 0 {
		return Gain{Verdict: Unmeasured, Pairs: n}
	}
	base, mean := stats.Summarize(without).Mean, stats.Summarize(with).Mean
	differences := make([]float64, n)
	for i := range differences {
		differences[i] = with[i] - mean/base*without[i]
	}
	radius := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.975) * math.Sqrt(stats.Summarize(differences).Variance/float64(n)) / base
	g := Gain{Verdict: Tie, Gain: 1 - mean/base, Seconds: mean, Pairs: n}
	if g.Low, g.High = g.Gain-radius, g.Gain+radius; g.Low > 0 {
		g.Verdict = Faster
	} else if g.High < 0 {
		g.Verdict = Slower
	}
	return g
}

// verify withdraws each gain that the compiler's reports show not to be one of unrolling.
func (c *Case) verify() {
	rolled := c.Gain(1)
	for i := range c.Gains {
		switch g := &c.Gains[i]; {
		case rolled == nil:
		case g.Code.Replaced != rolled.Code.Replaced:
			g.Verdict = Replaced
		case g.Factor > 1 && (c.NoDirective != "" || g.Code.Unrolled <= rolled.Code.Unrolled):
			g.Verdict = Ignored
		}
	}
}
