package modeler

import (
	"math/rand/v2"
	"slices"

	"hone/events"
	"hone/events/space"
	"hone/modeler/quality"
	"hone/modeler/suite"
)

// unlabelledCases is how many points of the space a heuristic is made compact on.
const unlabelledCases = 4000

// A subject translates between a study's cases and one kind of learner.
type subject interface {
	// choose picks up to n of the untried candidates, or known cases to return to.
	choose(candidates []space.Config, n int, state []float64, rng *rand.Rand) *events.Shortlist
	// fit sets the model's heuristic from cases that succeeded.
	fit(model *events.Model, cases []*events.Case, rng *rand.Rand)
	// score judges that heuristic on other cases that succeeded.
	score(model *events.Model, tests []*events.Case) quality.Report
}

// Strategies lists those that can learn a subject, the default first.
func Strategies(subject events.Subject) []string {
	switch subject {
	case events.Choice:
		return []string{events.StrategyModel, events.StrategyCommittee, events.StrategyExplorer, events.StrategyRandom}
	case events.RunTime:
		return []string{events.StrategyModel, events.StrategySequential, events.StrategyOneSample, events.StrategyFixed, events.StrategyRandom}
	default:
		return suite.Strategies
	}
}

// A Student is the modeler of a study. It answers each pool with a shortlist,
// and each review with a model.
type Student struct {
	book   events.Notebook
	pool   *events.Pool
	review *events.Review
	steps  int
	state  []float64
	// These follow from the space alone, and are made on first use.
	cases   *caseSpace
	subject subject
}

// NewStudent returns a modeler that has folded nothing.
func NewStudent() *Student { return &Student{} }

// Fold implements events.Decider.
func (s *Student) Fold(e events.Event) error {
	switch body := e.Body.(type) {
	case *events.Pool:
		s.pool = body
	case *events.Review:
		s.review = body
	case *events.Shortlist:
		if s.pool, s.steps = nil, s.steps+1; !body.Test {
			s.state = body.State
		}
	case *events.Model:
		s.review = nil
	}
	return s.book.Fold(e)
}

// Costly reports whether the next decision is work that could disturb a timed
// run. The last review waits for none of the run's own, which no longer count.
func (s *Student) Costly() bool {
	if s.review != nil {
		return s.review.Reason == "" || len(s.book.Open) == 0
	}
	return s.pool != nil
}

// Decide implements events.Decider.
func (s *Student) Decide() events.Body {
	if s.pool == nil && s.review == nil || s.book.Finished != nil {
		return nil
	}
	if s.cases == nil {
		s.cases = newCaseSpace(&s.book)
		switch s.book.Experiment.Study.Subject() {
		case events.Choice:
			s.subject = newChoices(&s.book, s.cases)
		case events.RunTime:
			s.subject = newRunTimes(&s.book, s.cases)
		case events.Speedups:
			s.subject = newSpeedups(&s.book, s.cases)
		}
	}
	rng := events.Random(s.book.Settings.Seed, events.Modeler, s.steps)
	switch {
	case s.review != nil:
		return s.model()
	case s.pool.Test:
		return &events.Shortlist{Configs: s.cases.nextTests(s.pool.Count), Test: true}
	}
	return s.subject.choose(s.cases.untried(s.pool.Random, rng), s.pool.Count, s.state, rng)
}

func (s *Student) model() *events.Model {
	var trained, tests []*events.Case
	for _, c := range s.book.Cases {
		if c.Succeeded() && c.Test {
			tests = append(tests, c)
		} else if c.Succeeded() {
			trained = append(trained, c)
		}
	}
	model := &events.Model{Trained: len(trained)}
	fit := func(cases []*events.Case) {
		s.subject.fit(model, cases, events.Random(s.book.Settings.Seed, events.Modeler, -len(cases)))
	}
	compared := s.book.Settings.Learning.Compared
	if len(trained) > 0 && !compared {
		if fit(trained); len(tests) > 0 && model.Learned() {
			model.Tested, model.Quality = len(tests), s.subject.score(model, tests)
		}
	}
	// Random cases are the best guard against a run-time model's blind spots. They
	// would add little to a choice, unless they are all that is left.
	last := s.review.Reason != ""
	if compared || len(tests) > 0 && (s.review.Whole || last && s.book.Experiment.Study.Subject() == events.RunTime) {
		if all := slices.Concat(trained, tests); len(all) > 0 {
			fit(all)
			model.Refitted = len(tests) > 0
		}
	}
	return model
}

// points shows configurations to a learner.
func points(configs []space.Config, view func(space.Config) space.Config) [][]float64 {
	points := make([][]float64, len(configs))
	for i, config := range configs {
		points[i] = view(config)
	}
	return points
}

func whole(config space.Config) space.Config { return config }

// unseen returns the cases whose results the learner does not have, and will or
// may not get: those under way, and the tests.
func unseen(book *events.Notebook) []space.Config {
	var configs []space.Config
	for _, c := range slices.Concat(book.Cases, book.Queue) {
		if c.Test || !c.Settled {
			configs = append(configs, c.Config)
		}
	}
	return configs
}

func picked(candidates []space.Config, picks []int) []space.Config {
	configs := make([]space.Config, len(picks))
	for i, pick := range picks {
		configs[i] = candidates[pick]
	}
	return configs
}
