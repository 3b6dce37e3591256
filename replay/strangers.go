package replay

import (
	"math"
	"slices"

	"hone/events"
	"hone/events/space"
	"hone/modeler"
	"hone/modeler/suite"
)

// strangerTrials is how many of its suggestions a new program is taken to try.
const strangerTrials = 5

// A StrangerScore says how suggestions do for programs that the model has not
// seen. Each speed-up is a geometric mean over the programs, left out in turn.
type StrangerScore struct {
	Oracle   string `json:"oracle"`
	Strategy string `json:"strategy"`
	// First is that of the first suggestion, and Tried the best of the first Trials.
	First  float64 `json:"first_suggestion"`
	Tried  float64 `json:"best_of_trials"`
	Trials int     `json:"trials"`
	// Fixed is that of the one setting that is best for the other programs, and
	// Perfect that of each program's own best.
	Fixed   float64 `json:"best_fixed"`
	Perfect float64 `json:"perfect"`
	// Counters is the mean number that a model needs.
	Counters float64 `json:"counters"`
}

// Strangers fits a strategy's model to all but one program of a recorded suite,
// for each program. A suggestion that fails, or was not recorded, gains nothing.
func (r *Recording) Strangers(strategy string, seed uint64) (StrangerScore, error) {
	points, err := space.New(space.Spec{Params: r.Params})
	if err != nil {
		return StrangerScore{}, err
	}
	tuned := len(r.Params) - 1
	programs, counters := r.Params[tuned].Values, r.Study.Suite.Counters
	all := suite.History{Unsupported: make([]bool, len(counters))}
	var settings [][]float64
	gains := map[string][]float64{} // by setting, then program
	for _, program := range programs {
		baseline := append(slices.Clone(points.Baseline()[:tuned]), program)
		all.Readings, all.BaselineSeconds = append(all.Readings, r.rates(baseline)), append(all.BaselineSeconds, r.baselineValue(baseline))
	}
	known := make([]int, len(counters))
	for i := range known {
		known[i] = i
	}
	for _, point := range r.Points {
		setting, program := space.Config(point.Config[:tuned]), slices.Index(programs, point.Config[tuned])
		if gains[setting.Key()] == nil {
			settings, gains[setting.Key()] = append(settings, setting), make([]float64, len(programs))
		}
		if !point.Failed {
			gains[setting.Key()][program] = math.Log(all.BaselineSeconds[program] / point.Value)
		}
		all.Instances = append(all.Instances, suite.Instance{Program: program, X: setting, Gain: gains[setting.Key()][program], Failed: point.Failed, Known: known})
	}
	learner := suite.New(suite.Problem{
		Inputs: modeler.Inputs(points)[:tuned], Baseline: points.Baseline()[:tuned], Programs: len(programs), Counters: len(counters), PerRun: r.Study.Suite.PerRun,
	}, strategy)

	score, share := StrangerScore{Oracle: r.Name, Strategy: strategy, Trials: strangerTrials}, 1/float64(len(programs))
	for stranger := range programs {
		others := all
		others.Instances = slices.DeleteFunc(slices.Clone(all.Instances), func(i suite.Instance) bool { return i.Program == stranger })
		others.Readings = slices.Clone(all.Readings)
		others.Readings[stranger] = slices.Repeat([]float64{math.NaN()}, len(counters))
		ranker := learner.Fit(others, settings, events.Random(seed, events.Modeler, stranger))
		var tried []float64
		for _, suggestion := range ranker.Rank(all.Readings[stranger], strangerTrials) {
			tried = append(tried, gains[space.Config(suggestion.X).Key()][stranger])
		}
		fixed, perfect := bestGains(settings, gains, stranger)
		score.First, score.Tried = score.First+share*tried[0], score.Tried+share*slices.Max(tried)
		score.Fixed, score.Perfect = score.Fixed+share*fixed, score.Perfect+share*perfect
		score.Counters += share * float64(len(ranker.Needs()))
	}
	score.First, score.Tried, score.Fixed, score.Perfect = math.Exp(score.First), math.Exp(score.Tried), math.Exp(score.Fixed), math.Exp(score.Perfect)
	return score, nil
}

// bestGains returns a program's gain from the setting that is best for the
// others, and from the one that is best for itself.
func bestGains(settings [][]float64, gains map[string][]float64, program int) (fixed, perfect float64) {
	highest := math.Inf(-1)
	for _, setting := range settings {
		byProgram := gains[space.Config(setting).Key()]
		others := -byProgram[program]
		for _, gain := range byProgram {
			others += gain
		}
		if perfect = max(perfect, byProgram[program]); others > highest {
			highest, fixed = others, byProgram[program]
		}
	}
	return fixed, perfect
}
