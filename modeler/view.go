package modeler

import (
	"math/rand/v2"

	"hone/events"
	"hone/events/space"
	"hone/modeler/surrogate"
)

// MaxLevels is the most values of a range that a learner is told one by one.
const MaxLevels = 1024

// A spaceView shows a space to a learner as plain numbers.
type spaceView struct {
	space    *space.Space
	listed   [][]float64
	baseline []float64
}

func newSpaceView(s *space.Space, ledger *events.Ledger) *spaceView {
	view := &spaceView{space: s}
	if ledger.Settings.Strategy == events.StrategyExhaustive {
		view.listed, _ = s.List(ExhaustiveLimit)
	} else {
		view.listed, _ = s.List(listLimit)
	}
	if baseline := ledger.Baseline(); baseline != nil {
		view.baseline = baseline.Config
	}
	return view
}

func (v *spaceView) Inputs() []surrogate.Input {
	inputs := make([]surrogate.Input, len(v.space.Params))
	for i := range inputs {
		p := &v.space.Params[i]
		input := surrogate.Input{Levels: p.Values, Min: p.Min, Max: p.Max, Integer: p.Kind != space.Real, Log: p.Log, Categorical: p.Kind == space.Text}
		if len(p.Values) == 0 && p.Size() <= MaxLevels {
			for level := range int(p.Size()) {
				input.Levels = append(input.Levels, p.At(level))
			}
		}
		if count := len(input.Levels); count > 0 {
			input.Min, input.Max = input.Levels[0], input.Levels[count-1]
		}
		if len(input.Levels) > MaxLevels && !input.Categorical {
			input.Levels = nil
		}
		inputs[i] = input
	}
	return inputs
}

func (v *spaceView) Listed() [][]float64 { return v.listed }

func (v *spaceView) Baseline() []float64 { return v.baseline }

func (v *spaceView) Admit(x []float64) bool { return v.space.Admit(x) }

func (v *spaceView) Draw(rng *rand.Rand) []float64 {
	if len(v.listed) > 0 {
		return v.listed[rng.IntN(len(v.listed))]
	}
	if config, valid := v.space.Draw(rng); valid {
		return config
	}
	return nil
}
