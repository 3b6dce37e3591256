package space

import (
	"math/rand/v2"
	"slices"
)

const (
	// plainRedraws is how often a broken rule's parameters are simply drawn
	// again before one of them is searched for a value that fits.
	plainRedraws = 30
	// drawEffort bounds the rule evaluations that one draw spends on repairs.
	drawEffort = 20_000
	scanLimit  = 1024
)

// Draw returns a random point and whether it is valid. It always is when the
// baseline is, because rules too tight to meet by search fall back on it.
//
// Only the parameters of a broken rule are drawn again (Moser and Tardos,
// 2010), so the work grows with the number of rules, not with the product of
// their odds.
func (s *Space) Draw(rng *rand.Rand) (Config, bool) {
	if s.Table != nil {
		return s.Table.points[rng.IntN(len(s.Table.points))], true
	}
	config := make(Config, len(s.Params))
	for i := range config {
		config[i] = s.Params[i].draw(rng)
	}
	s.resetInactive(config)
	failures := make([]int, len(s.rules))
	for effort, clean := 0, false; !clean; {
		if effort > drawEffort {
			return config, s.retreat(config)
		}
		clean = true
		for i := range s.rules {
			if r := &s.rules[i]; !r.holds(config) {
				failures[i]++
				effort += s.repair(r, config, failures[i], rng)
				s.resetInactive(config)
				clean = false
			}
		}
	}
	return config, true
}

// repair draws a broken rule's parameters again and returns its effort.
func (s *Space) repair(r *rule, config Config, failures int, rng *rand.Rand) int {
	if len(r.params) == 0 {
		return drawEffort
	}
	tight := failures > plainRedraws
	for _, i := range r.params {
		// Tight rules are mostly products and divisibility, which small
		// numbers meet far more often.
		if p := &s.Params[i]; tight && len(p.Values) == 0 && p.Min > 0 {
			config[i] = p.drawLog(rng)
		} else {
			config[i] = p.draw(rng)
		}
	}
	if !tight {
		return 1
	}
	free := r.params[rng.IntN(len(r.params))]
	p := &s.Params[free]
	if p.Size() > scanLimit {
		return 1
	}
	size := int(p.Size())
	start := rng.IntN(size)
	for step := range size {
		config[free] = p.At((start + step) % size)
		if r.holds(config) {
			return step + 1
		}
	}
	return size
}

// retreat returns the parameters of broken rules to the baseline until none is
// broken, and reports whether that succeeded.
func (s *Space) retreat(config Config) bool {
	for moved := true; moved; {
		moved = s.resetInactive(config)
		for _, r := range s.rules {
			if r.holds(config) {
				continue
			}
			for _, i := range r.params {
				moved = moved || config[i] != s.baseline[i]
				config[i] = s.baseline[i]
			}
		}
	}
	_, broken := s.Broken(config)
	return !broken
}

// List returns every valid point, or false when there are more than limit or
// they are too sparse to find in time proportional to it. A Table is always
// listed. The caller must not change the points.
func (s *Space) List(limit int) ([][]float64, bool) {
	if s.Table != nil {
		return s.Table.points, true
	}
	if s.freeSize() > float64(limit) {
		return nil, false
	}
	l := lister{Space: s, limit: limit, effort: 200 * float64(limit), config: slices.Clone(s.baseline)}
	l.checks = make([][]func(Config) bool, len(s.Params))
	for _, r := range s.rules {
		l.checkAfter(r.params, r.holds)
	}
	for _, c := range s.conditions {
		l.checkAfter(append([]int{c.param}, c.params...), func(config Config) bool {
			return config[c.param] == s.baseline[c.param] || c.holds(config)
		})
	}
	if !l.extend(0) {
		return nil, false
	}
	return l.points, true
}

// freeSize counts the combinations of the parameters that nothing restricts.
func (s *Space) freeSize() float64 {
	size := 1.0
	for i := range s.Params {
		constrained := slices.ContainsFunc(s.rules, func(r rule) bool { return slices.Contains(r.params, i) })
		if !constrained && s.Params[i].When == "" {
			size *= s.Params[i].Size()
		}
	}
	return size
}

// A lister walks a space depth first, and prunes at the first broken check.
type lister struct {
	*Space
	limit  int
	effort float64
	checks [][]func(Config) bool // by the last parameter that each needs
	config Config
	points [][]float64
}

func (l *lister) checkAfter(params []int, check func(Config) bool) {
	last := slices.Max(append([]int{0}, params...))
	l.checks[last] = append(l.checks[last], check)
}

func (l *lister) extend(depth int) bool {
	if depth == len(l.config) {
		l.points = append(l.points, slices.Clone(l.config))
		return len(l.points) <= l.limit
	}
	p := &l.Params[depth]
	if l.effort -= p.Size(); l.effort < 0 {
		return false
	}
	for i := range int(p.Size()) {
		l.config[depth] = p.At(i)
		broken := slices.ContainsFunc(l.checks[depth], func(check func(Config) bool) bool { return !check(l.config) })
		if !broken && !l.extend(depth+1) {
			return false
		}
	}
	return true
}
