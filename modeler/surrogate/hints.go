package surrogate

// An adviser predicts how a point would have done in an earlier run.
type adviser struct {
	*process
	trust float64 // 0 ignores it
}

// newAdviser fits hints, and trusts them as far as they agree with data.
func (m *Model) newAdviser(hints []Observation, state []float64, data trainingSet) adviser {
	// Losses take over from hints as they come in, and time is short for both.
	a := adviser{process: newProcess(m.features, newTrainingSet(hints, int(float64(m.capacity())*0.5)), state)}
	if len(hints) == 0 {
		return a
	}
	if state == nil {
		for range 4 {
			a.learn()
		}
	}
	n := len(a.targets)
	advice, distances, scratch := make([]float64, len(data.observed)), make([]float64, n), make([]float64, n)
	for i, o := range data.observed {
		clear(distances)
		for f, feature := range a.features {
			a.addDistances(distances, f, o.X[feature.axis.index])
		}
		advice[i] = a.predict(scratch, distances)
	}
	seen := float64(len(advice))
	agreement := (5.0 + seen*rankCorrelation(advice, data.targets)) / (5.0 + seen)
	a.trust = 3.0 * max(agreement, 0) * 20.0 / (20.0 + seen)
	return a
}

func (a adviser) state() []float64 {
	if len(a.observed) == 0 {
		return nil
	}
	return a.process.state()
}
