package replay

import (
	"errors"
	"math"
	"slices"

	"hone/events"
	"hone/events/space"
	"hone/modeler/choice"
	"hone/modeler/quality"
	"hone/modeler/suite"
)

// choiceTests is how many workloads a choice is examined on, if that is at most
// a quarter of them.
const choiceTests = 500

// An exam is a part of a recording that a strategy never sees.
type exam struct {
	// rest is what the strategy learns from.
	rest  *Recording
	score func(*events.Model) quality.Report
}

var errTooFewPoints = errors.New("it has too few successful points to set some aside for testing")

// newExam follows the protocol of each subject's source.
func (r *Recording) newExam(seed uint64) (exam, error) {
	switch r.Subject() {
	case events.Choice:
		return r.choiceExam(seed)
	case events.Speedups:
		return r.suiteExam(seed)
	default:
		return r.runTimeExam()
	}
}

// runTimeExam takes every fourth row, less its failures.
func (r *Recording) runTimeExam() (exam, error) {
	isTest := func(row int) bool { return row%4 == 3 }
	var configs [][]float64
	var truth []float64
	for row, point := range r.Points {
		if isTest(row) && !point.Failed {
			configs, truth = append(configs, point.Config), append(truth, math.Log(point.Value))
		}
	}
	if len(truth) == 0 {
		return exam{}, errTooFewPoints
	}
	return exam{r.without(isTest), func(model *events.Model) quality.Report {
		predicted := make([]float64, len(configs))
		for i, config := range configs {
			predicted[i] = model.Formula.Log(config)
		}
		return quality.Values(truth, predicted)
	}}, nil
}

// choiceExam takes random workloads, labelled by the published algorithm from
// all their samples.
func (r *Recording) choiceExam(seed uint64) (exam, error) {
	experiment, variants := r.studyExperiment(), r.Params[0].Values
	goal := events.Goal{Maximize: r.Maximize}
	var workloads []space.Config
	samples := map[string][][]float64{}
	for _, point := range r.Points {
		workload := experiment.Workload(point.Config)
		if samples[workload.Key()] == nil {
			workloads, samples[workload.Key()] = append(workloads, workload), make([][]float64, len(variants))
		}
		own := &samples[workload.Key()][slices.Index(variants, point.Config[0])]
		for _, value := range point.Samples {
			*own = append(*own, goal.Loss(value))
		}
	}
	events.Random(seed, events.Supervisor, 0).Shuffle(len(workloads), func(i, j int) { workloads[i], workloads[j] = workloads[j], workloads[i] })
	var tests []space.Config
	var losses [][]float64
	var best []int
	isTest := map[string]bool{}
	for _, workload := range workloads[:min(choiceTests, len(workloads)/4)] {
		if verdict := choice.LabelPublished(samples[workload.Key()], experiment.Preferred()); verdict.Best >= 0 {
			tests, losses, best, isTest[workload.Key()] = append(tests, workload), append(losses, verdict.Losses), append(best, verdict.Best), true
		}
	}
	if len(tests) == 0 {
		return exam{}, errTooFewPoints
	}
	rest := r.without(func(row int) bool { return isTest[experiment.Workload(r.Points[row].Config).Key()] })
	return exam{rest, func(model *events.Model) quality.Report {
		chosen := make([]int, len(tests))
		for i, workload := range tests {
			chosen[i] = model.Tree.Choose(workload)
		}
		return quality.Choices(losses, best, chosen)
	}}, nil
}

// An instance is a point of a recorded suite.
type instance struct {
	setting, rates []float64
	gain           float64
}

// rates returns all counters of the program of a suite's point.
func (r *Recording) rates(point []float64) []float64 {
	var profile events.Profile
	profile.Add(r.profiles[space.Config(point[len(point)-1:]).Key()])
	return profile.Rates(r.Study.Suite.Counters)
}

// baselineValue returns the time of the baseline of a suite's point.
func (r *Recording) baselineValue(point []float64) float64 {
	experiment := r.studyExperiment()
	row, _ := r.table.Row(experiment.BaselineOn(experiment.Workload(point)))
	return r.Points[row].Value
}

// suiteExam takes a random fifth of the instances, other than baselines.
func (r *Recording) suiteExam(seed uint64) (exam, error) {
	experiment := r.studyExperiment()
	var tests []instance
	var truth []int
	isTest := map[int]bool{}
	for _, row := range events.Random(seed, events.Supervisor, 0).Perm(len(r.Points)) {
		if point := &r.Points[row]; len(tests) < len(r.Points)/5 && !point.Failed && !experiment.IsBaseline(point.Config) {
			test := instance{point.Config[:len(point.Config)-1], r.rates(point.Config), math.Log(r.baselineValue(point.Config) / point.Value)}
			tests, truth, isTest[row] = append(tests, test), append(truth, suite.Class(test.gain)), true
		}
	}
	if len(tests) == 0 {
		return exam{}, errTooFewPoints
	}
	return exam{r.without(func(row int) bool { return isTest[row] }), func(model *events.Model) quality.Report {
		classes := make([]int, len(tests))
		for i, test := range tests {
			classes[i] = model.Ranker.Classify(test.rates, test.setting)
		}
		return quality.Classes(truth, classes)
	}}, nil
}
