// Package space describes search spaces: parameters, the conditions under
// which they apply, and constraints between them.
//
// A space may hold 10^30 points, so the usual way to get one is to draw it.
// Only small spaces are ever listed.
package space

import (
	"fmt"
	"slices"
)

// A Spec is the definition of a space, as events carry it.
type Spec struct {
	Params      []Param  `msgpack:"params"`
	Constraints []string `msgpack:"constraints,omitempty"`
	// Inputs are given by the workload and never tuned. A constraint that
	// names one must hold for each of its values.
	Inputs []Param `msgpack:"inputs,omitempty"`
	// Table, when set, holds the only points that exist. Only simulations
	// use it, and their events are never encoded.
	Table *Table `msgpack:"-"`
}

// A Space is a Spec made ready to test, draw and list points.
type Space struct {
	Spec
	baseline   Config
	conditions []condition // in an order in which each sees settled values
	rules      []rule
	terms      int // compiled so far
}

type condition struct {
	param int
	formula
}

// A rule is one of the parts, joined by "and", of a constraint.
type rule struct {
	constraint int
	formula
}

// A FormulaError is a fault in a constraint or a condition.
type FormulaError struct {
	// Param names the parameter whose condition is at fault. When it is
	// empty, Constraint is the index of the constraint.
	Param      string
	Constraint int
	Err        error
}

func (e *FormulaError) Error() string { return e.Err.Error() }

// New compiles the constraints and conditions of spec.
func New(spec Spec) (*Space, error) {
	s := &Space{Spec: spec, baseline: Defaults(spec.Params)}
	var inputs []Config
	if len(spec.Constraints) > 0 {
		inputs = Combinations(spec.Inputs)
	}
	for i, source := range spec.Constraints {
		if err := s.addRules(i, source, inputs); err != nil {
			return nil, &FormulaError{Constraint: i, Err: fmt.Errorf("constraint %.200q: %w", source, err)}
		}
	}
	placed := make([]bool, len(spec.Params))
	for i := range spec.Params {
		if err := s.placeCondition(i, placed, nil); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// addRules compiles a constraint, and if it names an input, once for each.
func (s *Space) addRules(constraint int, source string, inputs []Config) error {
	root, err := parse(source)
	if err != nil {
		return err
	}
	for _, input := range inputs {
		parts, err := s.compile(root, s.Inputs, input)
		if err != nil {
			return err
		}
		for _, part := range parts {
			s.rules = append(s.rules, rule{constraint, part})
		}
		if !slices.ContainsFunc(parts, func(f formula) bool { return f.usesInput }) {
			break
		}
	}
	return nil
}

// placeCondition appends a parameter's condition after those it depends on.
func (s *Space) placeCondition(param int, placed []bool, path []int) error {
	p := &s.Params[param]
	if placed[param] || p.When == "" {
		return nil
	}
	if slices.Contains(path, param) {
		return &FormulaError{Param: p.Name, Err: fmt.Errorf("the condition of %s depends on %s itself", p.Name, p.Name)}
	}
	var parts []formula
	root, err := parse(p.When)
	if err == nil {
		parts, err = s.compile(root, nil, nil)
	}
	if err != nil {
		return &FormulaError{Param: p.Name, Err: fmt.Errorf("condition %.200q: %w", p.When, err)}
	}
	for _, part := range parts {
		for _, other := range part.params {
			if err := s.placeCondition(other, placed, append(path, param)); err != nil {
				return err
			}
		}
	}
	for _, part := range parts {
		s.conditions = append(s.conditions, condition{param, part})
	}
	placed[param] = true
	return nil
}

// Baseline returns the configuration that gains are measured against.
func (s *Space) Baseline() Config { return s.baseline }

// Admit moves each value of config into its domain, resets the parameters
// that do not apply, and reports whether the result is a valid point.
func (s *Space) Admit(config Config) bool {
	if s.Table != nil {
		_, found := s.Table.Row(config)
		return found
	}
	for i := range config {
		if config[i] != s.baseline[i] {
			config[i] = s.Params[i].Nearest(config[i])
		}
	}
	s.resetInactive(config)
	_, broken := s.Broken(config)
	return !broken
}

// Broken returns the index of the first constraint that config breaks, if any.
func (s *Space) Broken(config Config) (int, bool) {
	for _, r := range s.rules {
		if !r.holds(config) {
			return r.constraint, true
		}
	}
	return 0, false
}

// resetInactive reports whether it changed anything.
func (s *Space) resetInactive(config Config) bool {
	changed := false
	for _, c := range s.conditions {
		if config[c.param] != s.baseline[c.param] && !c.holds(config) {
			config[c.param], changed = s.baseline[c.param], true
		}
	}
	return changed
}

// Size counts the points before constraints and conditions remove any.
func (s *Space) Size() float64 {
	if s.Table != nil {
		return float64(len(s.Table.points))
	}
	size := 1.0
	for i := range s.Params {
		size *= s.Params[i].Size()
	}
	return size
}
