package surrogate

// An adviser predicts how a point would have done in an earlier run.
type adviser struct {
	*process
	trust float64 // 0 ignores it
}

// newAdviser fits hints, and trusts them as far as they agree with data.
func (m *Model) newAdviser(hints []Observation, state []float64, data trainingSet) adviser {
	const (
		steps    = 4 // of learning; hints never change, so only the first proposal takes them
		credit   = 4 // observations that are assumed to agree
		strength = 0.8
		halfLife = 20 // observations
	)
	a := adviser{process: newProcess(m.features, newTrainingSet(hints, m.capacity()/2), state)}
	if len(hints) == 0 {
		return a
	}
	if state == nil {
		for range steps {
			a.learn()
		}
	}
	n := len(a.Targets)
	advice, distances, scratch := make([]float64, len(data.observed)), make([]float64, n), make([]float64, n)
	for i, o := range data.observed {
		clear(distances)
		for f, feature := range a.features {
			a.addDistances(distances, f, o.X[feature.axis.Index])
		}
		advice[i] = a.predict(scratch, distances)
	}
	seen := float64(len(advice))
	agreement := (credit + seen*rankCorrelation(advice, data.targets)) / (credit + seen)
	a.trust = strength * max(agreement, 0) * halfLife / (halfLife + seen)
	return a
}

func (a adviser) state() []float64 {
	if len(a.observed) == 0 {
		return nil
	}
	return a.process.state()
}
