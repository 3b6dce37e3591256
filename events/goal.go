package events

import (
	"cmp"
	"math"
	"slices"
)

// A Goal is an objective and its direction.
type Goal struct {
	Objective Objective `msgpack:"objective"`
	Maximize  bool      `msgpack:"maximize,omitempty"`
}

// Loss turns a value of the objective into a loss.
func (g Goal) Loss(value float64) float64 {
	if g.Maximize {
		return -math.Log(value)
	}
	return math.Log(value)
}

// Goals lists all objectives.
func (r *RunStep) Goals() []Goal { return append([]Goal{{r.Objective, r.Maximize}}, r.Others...) }

// Measures reports whether an objective is among the step's.
func (r *RunStep) Measures(objective Objective) bool {
	return slices.ContainsFunc(r.Goals(), func(g Goal) bool { return g.Objective == objective })
}

// ValueOf returns the value of the k-th objective, or zero if the sample has none.
func (s *Sample) ValueOf(k int) float64 {
	if k == 0 {
		return s.Value
	} else if k > len(s.Others) {
		return 0
	}
	return s.Others[k-1]
}

// LossBy returns a subject's loss by the k-th objective.
func (t *Trial) LossBy(k int) float64 {
	if k == 0 {
		return t.Loss
	} else if k > len(t.Others) {
		return 0
	}
	return t.Others[k-1]
}

// Ratios lists the verdict's ratio for every objective.
func (v *Verdict) Ratios() []Interval { return append([]Interval{v.Speedup}, v.Others...) }

// Inverse returns the ratio the other way round.
func (i Interval) Inverse() Interval {
	if i.High == 0 {
		return Interval{Estimate: 1 / i.Estimate}
	}
	return Interval{1 / i.Estimate, 1 / i.High, 1 / i.Low}
}

// NoiseBy returns the noise of the k-th objective.
func (l *Ledger) NoiseBy(k int) float64 {
	if k == 0 || k > len(l.OtherNoises) {
		return l.Noise
	}
	return l.OtherNoises[k-1]
}

// BlendedNoise returns the noise of a weighted sum of the objectives' losses.
// Without weights it is that of the first.
func (l *Ledger) BlendedNoise(weights []float64) float64 {
	if len(weights) == 0 {
		return l.Noise
	}
	var noise float64
	for k, weight := range weights {
		noise = math.Hypot(noise, weight*l.NoiseBy(k))
	}
	return noise
}

// Ranges returns the lowest loss by each objective, and how far above it the
// baseline and the best trials by the other objectives reach. There must be a leader.
func (l *Ledger) Ranges() (lows, spans []float64) {
	ends := []*Trial{l.Baseline()}
	for k := range l.Experiment.Run.Goals() {
		best := slices.MinFunc(l.Ranking(), func(a, b *Trial) int { return cmp.Compare(a.LossBy(k), b.LossBy(k)) })
		ends, lows = append(ends, best), append(lows, best.LossBy(k))
	}
	for k, low := range lows {
		span := 0.02 + 2*l.NoiseBy(k)
		for _, end := range ends {
			span = max(span, end.LossBy(k)-low)
		}
		spans = append(spans, span)
	}
	return lows, spans
}

func (l *Ledger) foldOthers(others []Estimate) error {
	l.OtherNoises = l.OtherNoises[:0]
	for k, other := range others {
		l.OtherNoises = append(l.OtherNoises, other.Noise)
		for _, estimate := range other.Trials {
			if !l.knows(estimate.Trial) || math.IsNaN(estimate.Loss) {
				return errOutOfPlace
			}
			trial := l.Trials[estimate.Trial]
			if len(trial.Others) != len(others) {
				trial.Others = make([]float64, len(others))
			}
			trial.Others[k] = estimate.Loss
		}
	}
	return nil
}
