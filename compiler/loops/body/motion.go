package body

import "slices"

// A course says how an integer changes: by step in each iteration, from a start
// that is the sum of offset and the terms in base.
type course struct {
	step, offset int64
	base         string
	// symbolic says that the step is not a constant, and irregular that there is none.
	symbolic, irregular bool
}

func (c course) moves() bool { return c.step != 0 || c.symbolic || c.irregular }

// A motion knows the course of each scalar that a body assigns.
type motion struct {
	courses    map[string]course
	inductions map[string]bool
}

func newMotion(effects []Effect) motion {
	m := motion{map[string]course{}, map[string]bool{}}
	assignments := map[string]int{}
	var scalars []Effect
	for _, effect := range effects {
		if effect.Target != nil && effect.Target.Kind == Scalar {
			assignments[effect.Target.Name]++
			m.courses[effect.Target.Name] = course{irregular: true}
			if !effect.Target.Float {
				scalars = append(scalars, effect)
			}
		}
	}
	scalars = slices.DeleteFunc(scalars, func(e Effect) bool { return assignments[e.Target.Name] > 1 })
	for _, effect := range scalars {
		if own, steps := m.induction(effect); steps {
			m.courses[effect.Target.Name], m.inductions[effect.Target.Name] = own, true
		}
	}
	for _, effect := range scalars {
		if !m.inductions[effect.Target.Name] {
			m.courses[effect.Target.Name] = m.of(effect.Value)
		}
	}
	return m
}

// induction returns the course of x if the effect is x = x ± something fixed.
func (m motion) induction(effect Effect) (course, bool) {
	name, value := effect.Target.Name, effect.Value
	if value.Kind != Operation || len(value.Kids) != 2 || value.Name != "+" && value.Name != "-" {
		return course{}, false
	}
	self, by := value.Kids[0], value.Kids[1]
	if value.Name == "+" && by.String() == name {
		self, by = by, self
	}
	step, constant := by.Value()
	if value.Name == "-" {
		step = -step
	}
	return course{step: step, base: name, symbolic: !constant}, self.String() == name && !m.of(by).moves()
}

func (m motion) isInduction(e *Expr) bool { return e.Kind == Scalar && m.inductions[e.Name] }

func (m motion) of(e *Expr) course {
	if value, constant := e.Value(); constant {
		return course{offset: value}
	} else if known, assigned := m.courses[e.Name]; assigned && e.Kind == Scalar {
		return known
	}
	if e.Kind == Operation && len(e.Kids) == 2 {
		switch a, b := m.of(e.Kids[0]), m.of(e.Kids[1]); {
		case e.Name == "+":
			return a.plus(b)
		case e.Name == "-":
			return a.plus(b.times(course{offset: -1}))
		case e.Name == "*" && !b.moves():
			return a.times(b)
		case e.Name == "*" && !a.moves():
			return b.times(a)
		}
	}
	return course{base: e.String(), irregular: e.Kind == Call || slices.ContainsFunc(e.Kids, func(kid *Expr) bool { return m.of(kid).moves() })}
}

func (c course) plus(d course) course {
	if c.base != "" && d.base != "" {
		c.base += "+"
	}
	return course{c.step + d.step, c.offset + d.offset, c.base + d.base, c.symbolic || d.symbolic, c.irregular || d.irregular}
}

// times multiplies by a factor that does not move.
func (c course) times(factor course) course {
	if factor.base != "" {
		return course{base: "(" + c.text() + ")*(" + factor.text() + ")", symbolic: c.symbolic || c.step != 0, irregular: c.irregular}
	}
	if c.base != "" {
		c.base = "(" + c.base + ")*" + factor.text()
	}
	c.step, c.offset = c.step*factor.offset, c.offset*factor.offset
	return c
}

func (c course) text() string { return c.base + "+" + Int(c.offset).String() }
