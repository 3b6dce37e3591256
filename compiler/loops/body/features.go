package body

import (
	"slices"

	"hone/events"
)

// A counter walks a body and counts its features.
type counter struct {
	loop   *events.Loop
	motion motion
	floats map[string]bool
	// written holds the variables that the iteration has assigned so far, and
	// early those that it read before that.
	written, early map[string]bool
	accesses       []*access
	byText         map[string]*access
}

// Describe fills in the features of the loop that has this body.
func (b *Body) Describe(loop *events.Loop) {
	c := counter{
		loop: loop, motion: newMotion(b.Effects),
		floats: map[string]bool{}, written: map[string]bool{}, early: map[string]bool{}, byText: map[string]*access{},
	}
	loop.Statements, loop.Branches, loop.Exits = b.Statements, b.Branches, b.Exits
	for _, effect := range b.Effects {
		induction := effect.Target != nil && c.motion.isInduction(effect.Target)
		c.read(effect.Value, !effect.Counting && !induction)
		if effect.Target != nil && !induction {
			c.write(effect.Target, effect.Value)
		}
	}
	loop.FloatVars, loop.FloatOps = len(c.floats), loop.FloatAdds+loop.FloatMuls+loop.FloatPows
	describeAccesses(loop, c.accesses)
}

func (c *counter) read(e *Expr, counted bool) {
	switch e.Kind {
	case Scalar, Element:
		if a := c.touch(e); a != nil && !a.stored {
			a.loaded = true
		}
		if key := e.String(); !c.written[key] {
			c.early[key] = true
		}
		return
	case Operation:
		if _, constant := e.Value(); counted && !constant && len(e.Kids) == 2 {
			c.operate(e)
		}
	case Math:
		if slices.Contains([]string{"pow", "powf", "powl"}, e.Name) {
			c.loop.FloatPows++
		}
		c.loop.MathCalls++
	case Call:
		c.loop.Calls++
	case Choice:
		c.loop.Branches++
	case Constant:
	}
	for _, kid := range e.Kids {
		c.read(kid, counted)
	}
}

func (c *counter) operate(e *Expr) {
	switch {
	case !e.Kids[0].Float && !e.Kids[1].Float:
		c.loop.IntOps++
	case e.Name == "+" || e.Name == "-":
		c.loop.FloatAdds++
	case e.Name == "*":
		c.loop.FloatMuls++
	case e.Name == "/":
		c.loop.FloatMuls++
		c.loop.FloatDivs++
	case e.Name == "**":
		c.loop.FloatPows++
	}
}

// touch notes a variable, and returns its access if it is an element.
func (c *counter) touch(e *Expr) *access {
	if e.Float {
		c.floats[e.Name] = true
	}
	if e.Kind != Element {
		return nil
	}
	for _, subscript := range e.Kids {
		c.read(subscript, false)
	}
	key := e.String()
	if c.byText[key] == nil {
		c.byText[key] = c.motion.access(e)
		c.accesses = append(c.accesses, c.byText[key])
	}
	return c.byText[key]
}

func (c *counter) write(target, value *Expr) {
	a, key := c.touch(target), target.String()
	if a != nil {
		a.stored = true
	}
	switch {
	case !c.early[key] || c.written[key] || a != nil && a.moves():
	case accumulates(value, key):
		c.loop.Reductions++
	default:
		c.loop.Recurrences++
	}
	c.written[key] = true
}

// accumulates reports whether a value combines the named variable with others
// by one kind of associative operation.
func accumulates(value *Expr, key string) bool {
	family := func(e *Expr) string {
		if e.Name == "-" {
			return "+"
		}
		return e.Name
	}
	var reaches func(e *Expr) bool
	reaches = func(e *Expr) bool {
		switch {
		case e.Kind == Scalar || e.Kind == Element:
			return e != value && e.String() == key
		case family(e) != family(value) || e.Kind == Call || e.Name == "/" || e.Name == "**":
			return false
		case e.Name == "-":
			return reaches(e.Kids[0])
		}
		return slices.ContainsFunc(e.Kids, reaches)
	}
	return reaches(value) && (value.Kind != Math || len(value.Kids) > 1)
}
