package surrogate

import (
	"math/rand/v2"
	"slices"
)

// A Recipe says how to make the pool of candidates.
type Recipe struct {
	Random  int   // points drawn from the whole space
	Mutants int   // points a few changes away from promising ones
	Around  []int // the first of those, as indexes into History.Observed
}

// Plan returns the recipe for the next pool.
func Plan(h History) Recipe {
	const parents = 3
	r := Recipe{Random: 150, Mutants: 600}
	if len(h.Observed) > 0 {
		// Among many inputs a random point is slow to score and seldom good.
		r.Random = min(r.Random, 10+3000/(len(h.Observed[0].X)+1))
	}
	for _, i := range bestFirst(h.Observed) {
		if len(r.Around) == parents || !h.Observed[i].succeeded() {
			break
		}
		r.Around = append(r.Around, i)
	}
	return r
}

// fill makes the pool, of at least need candidates if it can find them. The
// mutants come in generations, each bred from the best candidates so far.
func (s *search) fill(observed []Observation, r Recipe, need int, rng *rand.Rand) {
	const generations, survivors = 5, 5
	brood := r.Mutants / (generations + 1) // the first has two shares

	s.addHints(survivors)
	s.breed(s.founders(observed, r.Around), 2*brood, rng)
	for range r.Random {
		s.add(s.draw(rng), nil)
	}
	for range generations - 1 {
		s.breed(s.peekBest(survivors), brood, rng)
	}
	// In a sparse space most mutants are invalid, and in one that is nearly
	// used up most draws have been seen.
	s.topUp(max(need, r.Random+r.Mutants/3), rng)
}

// founders returns the parents of the first generation.
func (s *search) founders(observed []Observation, around []int) []*candidate {
	var parents []*candidate
	for _, i := range around {
		if 0 <= i && i < len(observed) {
			parents = append(parents, s.locate(observed[i].X, nil))
		}
	}
	if baseline := s.space.Baseline(); len(parents) == 0 && baseline != nil {
		parents = append(parents, s.locate(baseline, nil))
	}
	return parents
}

// takeBestHint returns the earlier run's winner, if it is valid and untried. It
// goes first whatever the model thinks, as it is right more often than not.
func (s *search) takeBestHint() *candidate {
	if s.addHints(1); len(s.pool) == 0 {
		return nil
	}
	return s.popBest()
}

// addHints adds the best count hints to the pool.
func (s *search) addHints(count int) {
	for _, hint := range s.hints.observed[:min(count, len(s.hints.observed))] {
		if x := slices.Clone(hint.X); hint.succeeded() && s.space.Admit(x) {
			s.add(x, nil)
		}
	}
}

// breed adds the valid ones of count mutants of parents.
func (s *search) breed(parents []*candidate, count int, rng *rand.Rand) {
	const changeAnother = 0.45
	if len(parents) == 0 || len(s.axes) == 0 {
		return
	}
	var x []float64
	for k := range count {
		parent := parents[k%len(parents)]
		x = append(x[:0], parent.x...)
		for again := true; again; again = rng.Float64() < changeAnother {
			a := &s.axes[rng.IntN(len(s.axes))]
			x[a.Index] = a.mutate(x[a.Index], rng)
		}
		if s.space.Admit(x) && s.add(x, parent) {
			x = nil // the pool has it now
		}
	}
}

func (s *search) draw(rng *rand.Rand) []float64 {
	if len(s.listed) > 0 {
		return s.listed[rng.IntN(len(s.listed))]
	}
	return s.space.Draw(rng)
}

// topUp adds random points until the pool has size, or none can be found.
func (s *search) topUp(size int, rng *rand.Rand) {
	for tries := 4 * size; tries > 0 && len(s.pool) < size; tries-- {
		s.add(s.draw(rng), nil)
	}
	if n := len(s.listed); n > 0 {
		start := rng.IntN(n)
		for i := 0; i < n && len(s.pool) < size; i++ {
			s.add(s.listed[(start+i)%n], nil)
		}
	}
}
