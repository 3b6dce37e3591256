package modeler

import (
	"math"
	"math/rand/v2"
	"slices"

	"hone/events"
	"hone/events/space"
	"hone/modeler/domain"
)

const (
	// reservedTests is how many cases are kept for scoring, if that is at most a
	// quarter of all.
	reservedTests = 400
	// scanLimit is the most cases that are quicker to go through than to draw from.
	scanLimit = 20_000
)

// A caseSpace draws the cases of a study.
type caseSpace struct {
	book   *events.Notebook
	inputs []domain.Input
	// listed holds all cases, unless there are too many.
	listed []space.Config
	// even says that each case is as likely as any other.
	even bool
	// tests are drawn before any other case, and kept from the learner. Drawing
	// them later, from what it has left, would miss the hardest parts of the space.
	tests    []space.Config
	reserved map[string]bool
	// unlabelled is a sample of all cases.
	unlabelled []space.Config
}

// Inputs describes the parameters of a space to a learner.
func Inputs(s *space.Space) []domain.Input { return (&spaceView{space: s}).Inputs() }

func newCaseSpace(book *events.Notebook) *caseSpace {
	s := &caseSpace{book: book, inputs: Inputs(book.Space), reserved: map[string]bool{}}
	s.even = !slices.ContainsFunc(book.Space.Params, func(p space.Param) bool { return p.Log })
	all, _ := book.Space.List(4 * scanLimit)
	seen := map[string]bool{}
	for _, point := range all {
		if config := s.caseOf(point); book.Experiment.Study.Choose == "" || !seen[config.Key()] {
			s.listed, seen[config.Key()] = append(s.listed, config), true
		}
	}
	anyCase := func(space.Config) bool { return true }
	rng, count := events.Random(book.Settings.Seed, events.Modeler, math.MinInt32), reservedTests
	if all != nil {
		count = min(count, len(s.listed)/4)
	}
	// A baseline is measured for the sake of other cases, so it is no random draw.
	s.tests = s.draw(count, rng, func(config space.Config) bool {
		return book.Experiment.Study.Subject() != events.Speedups || !book.Experiment.IsBaseline(config)
	})
	for _, config := range s.tests {
		s.reserved[config.Key()] = true
	}
	s.unlabelled = s.draw(unlabelledCases, rng, anyCase)
	return s
}

// caseOf returns the case that a point of the space belongs to.
func (s *caseSpace) caseOf(point space.Config) space.Config {
	if chosen := s.book.Experiment.Chosen(); chosen >= 0 {
		point = slices.Clone(point)
		point[chosen] = s.book.Space.Params[chosen].Default
	}
	return point
}

// draw returns up to count distinct cases that keep accepts, in random order.
func (s *caseSpace) draw(count int, rng *rand.Rand, keep func(space.Config) bool) []space.Config {
	const patience = 100
	var configs []space.Config
	if len(s.listed) == 0 || !s.even || len(s.listed) > scanLimit {
		drawn := map[string]bool{}
		for misses := 0; len(configs) < count && misses < patience; misses++ {
			point, valid := s.book.Space.Draw(rng)
			if config := s.caseOf(point); valid && !drawn[config.Key()] && keep(config) {
				configs, drawn[config.Key()], misses = append(configs, config), true, 0
			}
		}
	}
	if len(configs) > 0 {
		return configs
	}
	left := slices.Clone(s.listed)
	for len(configs) < count && len(left) > 0 {
		at := rng.IntN(len(left))
		if keep(left[at]) {
			configs = append(configs, left[at])
		}
		left[at], left = left[len(left)-1], left[:len(left)-1]
	}
	return configs
}

// untried returns candidates for the learner. The reserved ones become its own
// when no other is left.
func (s *caseSpace) untried(count int, rng *rand.Rand) []space.Config {
	configs := s.draw(count, rng, func(config space.Config) bool { return s.book.CaseAt(config) == nil && !s.reserved[config.Key()] })
	if len(configs) == 0 {
		return s.nextTests(count)
	}
	return configs
}

func (s *caseSpace) nextTests(count int) []space.Config {
	var configs []space.Config
	for _, config := range s.tests {
		if len(configs) < count && s.book.CaseAt(config) == nil {
			configs = append(configs, config)
		}
	}
	return configs
}
