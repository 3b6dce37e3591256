package modeler

import (
	"math"
	"math/rand/v2"
	"slices"

	"hone/events"
	"hone/events/space"
	"hone/modeler/heuristic"
	"hone/modeler/quality"
	"hone/modeler/suite"
)

const (
	// rankedSettings is the most settings that a suite's model ranks.
	rankedSettings = 2000
	// programFolds is into how many groups the programs fall, to be left out in turn.
	programFolds = 4
)

// speedups learns which settings speed up which programs of a suite.
type speedups struct {
	book    *events.Notebook
	learner suite.Learner
	// programs holds the workloads, and numbers their positions.
	programs []space.Config
	numbers  map[string]int
	settings [][]float64
}

func newSpeedups(book *events.Notebook, cases *caseSpace) *speedups {
	study := book.Experiment.Study
	tuned := len(cases.inputs) - study.Inputs
	s := &speedups{book: book, programs: space.Combinations(book.Space.Params[tuned:]), numbers: map[string]int{}}
	for number, program := range s.programs {
		s.numbers[program.Key()] = number
	}
	seen := map[string]bool{}
	for _, config := range slices.Concat([]space.Config{book.Space.Baseline()}, cases.unlabelled) {
		if setting := config[:tuned]; !seen[setting.Key()] && len(s.settings) < rankedSettings {
			s.settings, seen[setting.Key()] = append(s.settings, setting), true
		}
	}
	s.learner = suite.New(suite.Problem{
		Inputs: cases.inputs[:tuned], Baseline: s.settings[0],
		Programs: len(s.programs), Counters: len(study.Suite.Counters), PerRun: study.Suite.PerRun,
	}, book.Settings.Strategy)
	return s
}

func (s *speedups) candidate(config space.Config) suite.Candidate {
	workload := s.book.Experiment.Workload(config)
	return suite.Candidate{Program: s.numbers[workload.Key()], X: config[:len(config)-len(workload)]}
}

func (s *speedups) rates(config space.Config) []float64 {
	return s.book.Profile(config).Rates(s.book.Experiment.Study.Suite.Counters)
}

// measurable reports whether a case's program has a baseline to be compared with.
func measurable(c *events.Case) bool { return c.Reference != nil && c.Reference.Succeeded() }

func gain(c *events.Case) float64 { return c.Reference.Subject(0).Loss - c.Subject(0).Loss }

func (s *speedups) history(cases []*events.Case) suite.History {
	names := s.book.Experiment.Study.Suite.Counters
	h := suite.History{Unsupported: make([]bool, len(names)), BaselineSeconds: make([]float64, len(s.programs))}
	for number, program := range s.programs {
		baseline := s.book.Experiment.BaselineOn(program)
		h.Readings = append(h.Readings, s.rates(baseline))
		for counter, rate := range h.Readings[number] {
			h.Unsupported[counter] = h.Unsupported[counter] || math.IsNaN(rate) && s.book.Profile(baseline).Has(names[counter])
		}
		if c := s.book.CaseAt(baseline); c != nil && c.Succeeded() {
			h.BaselineSeconds[number] = s.book.Runs[c.Subject(0).ID].MeanSeconds()
		}
	}
	for _, c := range cases {
		// A baseline is an instance only if the learner bought it as one.
		if !measurable(c) || c.Reference == c && len(c.Counters) == 0 {
			continue
		}
		candidate := s.candidate(c.Config)
		instance := suite.Instance{Program: candidate.Program, X: candidate.X, Failed: !c.Succeeded(), Cost: s.book.Seconds(c), Known: c.Counters}
		if c.Succeeded() {
			instance.Gain = gain(c)
		}
		h.Instances = append(h.Instances, instance)
	}
	return h
}

func (s *speedups) choose(configs []space.Config, n int, state []float64, rng *rand.Rand) *events.Shortlist {
	h := s.history(slices.DeleteFunc(slices.Clone(s.book.Cases), func(c *events.Case) bool { return c.Test || !c.Settled }))
	for _, c := range slices.Concat(s.book.Unsettled, s.book.Queue) {
		if !c.Test {
			h.Pending = append(h.Pending, s.candidate(c.Config))
		}
	}
	var candidates []suite.Candidate
	for _, config := range configs {
		baseline := s.book.CaseAt(s.book.Experiment.BaselineOn(s.book.Experiment.Workload(config)))
		if baseline == nil || !baseline.Settled || baseline.Succeeded() {
			candidates = append(candidates, s.candidate(config))
		}
	}
	purchases, state := s.learner.Choose(h, candidates, state, n, rng)
	shortlist := &events.Shortlist{Absorbed: len(h.Instances), State: state}
	for _, purchase := range purchases {
		shortlist.Configs = append(shortlist.Configs, slices.Concat(purchase.X, s.programs[purchase.Program]))
		shortlist.Counters = append(shortlist.Counters, purchase.Counters)
	}
	return shortlist
}

func (s *speedups) ranker(cases []*events.Case, rng *rand.Rand) *heuristic.Ranker {
	h := s.history(cases)
	if len(h.Instances) == 0 {
		return nil
	}
	return new(s.learner.Fit(h, s.settings, rng))
}

func (s *speedups) fit(model *events.Model, cases []*events.Case, rng *rand.Rand) {
	// Settings that fail are worth knowing too.
	failed := slices.DeleteFunc(slices.Clone(s.book.Cases), func(c *events.Case) bool { return c.Test || !c.Settled || c.Succeeded() })
	model.Ranker = s.ranker(slices.Concat(cases, failed), rng)
}

// score classifies each test twice: by the model, which knows its program, and
// by one that was fitted without that program.
func (s *speedups) score(model *events.Model, tests []*events.Case) quality.Report {
	var truth, known, unseen []int
	for fold := range programFolds {
		inFold := func(c *events.Case) bool { return s.candidate(c.Config).Program%programFolds == fold }
		others := slices.DeleteFunc(slices.Clone(s.book.Cases), func(c *events.Case) bool { return c.Test || !c.Settled || inFold(c) })
		stranger := s.ranker(others, events.Random(s.book.Settings.Seed, events.Modeler, -fold))
		for _, test := range tests {
			if inFold(test) && measurable(test) {
				rates, x := s.rates(test.Config), s.candidate(test.Config).X
				truth, known = append(truth, suite.Class(gain(test))), append(known, model.Ranker.Classify(rates, x))
				if stranger != nil {
					unseen = append(unseen, stranger.Classify(rates, x))
				}
			}
		}
	}
	if len(truth) == 0 {
		return nil
	}
	report := quality.Classes(truth, known)
	if len(unseen) == len(truth) {
		accuracy := quality.Classes(truth, unseen)[0]
		accuracy.Name = quality.UnseenAccuracy
		report = append(report, accuracy)
	}
	return report
}
