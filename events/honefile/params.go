package honefile

import (
	"math"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hone/events/space"
)

// readParams reads a table of parameters, or of inputs.
func readParams(t table) []space.Param {
	var params []space.Param
	for _, name := range t.keys() {
		if !syntax.ValidName(name) {
			t.fail(name, "%q cannot name an environment variable; use letters, digits and _", name)
		}
		switch value := t.values[name].(type) {
		case map[string]any:
			params = append(params, readDetailed(t.table(name), name)...)
		case []any:
			params = append(params, readList(t, name, name, value, nil))
		case bool:
			t.fail(name, "write %s = [%t, %t] to try both, or [%[2]t] to fix it", name, value, !value)
		default:
			params = append(params, readList(t, name, name, []any{value}, nil))
		}
		if len(params) > MaxParams {
			t.fail(name, "the parameters are over the limit of %d", MaxParams)
		}
		if t.fault != nil {
			break
		}
	}
	return params
}

func readDetailed(t table, name string) []space.Param {
	var params []space.Param
	switch {
	case t.has("preset"):
		t.allow("preset", "base", "portable", "unsafe", "exclude", "when")
		params = readPreset(t, name)
	case t.has("flags"):
		t.allow("flags", "when")
		params = readFlags(t, name)
	case t.has("permutation"):
		t.allow("permutation", "when")
		params = append(params, readPermutation(t, name))
	case t.has("values"):
		t.allow("values", "default", "when")
		params = append(params, readList(t, "values", name, typed[[]any](t, "values", "a list"), t.values["default"]))
	default:
		t.allow("min", "max", "step", "scale", "default", "when", "values", "flags", "preset", "permutation")
		params = append(params, readRange(t, name))
	}
	checkBrackets(t, t.place("when"), t.text("when"))
	for i := range params {
		params[i].When = t.text("when")
	}
	return params
}

// readFlags makes a parameter of each flag, and of each list of alternatives.
func readFlags(t table, group string) []space.Param {
	var params []space.Param
	for _, member := range typed[[]any](t, "flags", "a list") {
		choices, isList := member.([]any)
		if !isList {
			choices = []any{"", member}
		}
		p := readList(t, "flags", group, choices, nil)
		first := slices.IndexFunc(p.Labels, func(label string) bool { return label != "" })
		if first < 0 {
			t.fail("flags", "each of the flags of %s must be text in quotes, or a list of alternatives", group)
			return nil
		}
		p.Name, p.Group = group+":"+p.Labels[first], group
		if slices.ContainsFunc(params, func(other space.Param) bool { return other.Name == p.Name }) {
			t.fail("flags", "%s lists %s twice; remove one", group, p.Labels[first])
		}
		if params = append(params, p); len(params) > MaxParams {
			break // the caller refuses so many
		}
	}
	if len(params) == 0 {
		t.fail("flags", "%s has no flags; list at least one", group)
	}
	return params
}

// scalar returns a TOML value as a parameter that has only that value.
func scalar(value any) (space.Param, bool) {
	switch v := value.(type) {
	case string:
		return space.Param{Kind: space.Text, Labels: []string{v}}, !strings.ContainsRune(v, 0)
	case bool:
		if v {
			return space.Param{Kind: space.Bool, Default: 1}, true
		}
		return space.Param{Kind: space.Bool}, true
	case int64:
		x, usable := number(v)
		return space.Param{Kind: space.Int, Default: x}, usable
	}
	x, usable := number(value)
	return space.Param{Kind: space.Real, Default: x}, usable
}

// readList reads listed values. Without a baseline, the first is taken.
func readList(t table, key, name string, values []any, baseline any) space.Param {
	p := space.Param{Name: name}
	if len(values) == 0 {
		t.fail(key, "%s has no values; list at least one", name)
		return p
	}
	var members []space.Param
	for _, value := range values {
		member, usable := scalar(value)
		if !usable {
			t.fail(key, "%s cannot take %v; use text, true, false or a finite number within 2^53", name, value)
			return p
		}
		members, p.Kind = append(members, member), widerKind(p.Kind, member.Kind)
	}
	seen := map[string]bool{}
	for i, member := range members {
		text, value := member.Format(member.Default), member.Default
		if p.Kind == space.Text {
			p.Labels, value = append(p.Labels, text), float64(i)
		}
		if p.Values = append(p.Values, value); seen[p.Format(value)] {
			t.fail(key, "%s lists %q twice; remove one", name, text)
		}
		seen[p.Format(value)] = true
	}
	p.Default = p.Values[0]
	slices.Sort(p.Values)
	if baseline != nil {
		setDefault(t, &p, baseline)
	}
	return p
}

// widerKind returns the kind that holds values of both.
func widerKind(a, b space.Kind) space.Kind {
	switch {
	case a == "" || a == b:
		return b
	case a == space.Int && b == space.Real, a == space.Real && b == space.Int:
		return space.Real
	}
	return space.Text
}

func setDefault(t table, p *space.Param, value any) {
	given, usable := scalar(value)
	if usable && p.Step == 0 && len(p.Values) == 0 {
		p.Default, usable = given.Default, given.Kind != space.Text && p.Min <= given.Default && given.Default <= p.Max
	} else if usable {
		p.Default, usable = p.Adopt(&given, given.Default)
	}
	if !usable {
		t.fail("default", "the default of %s, %v, is not one of its values; change either", p.Name, value)
	}
}

func readRange(t table, name string) space.Param {
	p := space.Param{Name: name, Kind: space.Int, Min: t.number("min", 0), Max: t.number("max", 0), Step: t.number("step", 0)}
	for _, key := range []string{"min", "max", "step"} {
		if _, isReal := t.values[key].(float64); isReal {
			p.Kind = space.Real
		}
	}
	scale := t.text("scale")
	switch {
	case !t.has("min") || !t.has("max"):
		t.fail("min", "%s needs min and max, or values, flags or a preset", name)
	case p.Min > p.Max:
		t.fail("min", "the range of %s is empty, as min %v is above max %v; swap them", name, p.Min, p.Max)
	case t.has("step") && p.Step <= 0:
		t.fail("step", "the step of %s must be positive", name)
	case math.IsInf(p.Max-p.Min, 0) || p.Step > 0 && p.Size() > 2*maxExact:
		t.fail("max", "the range of %s has too many steps; narrow it", name)
	case !slices.Contains([]string{"", "linear", "log", "pow2"}, scale):
		t.fail("scale", `unknown scale %q; use "linear", "log" or "pow2"`, scale)
	case (scale == "log" || scale == "pow2") && p.Min <= 0:
		t.fail("min", "a %s scale needs a min above 0; to include 0, list the values of %s", scale, name)
	case scale == "pow2" && t.has("step"):
		t.fail("step", "a pow2 scale takes no step; remove one of them")
	}
	if t.fault != nil {
		return p
	}
	p.Default, p.Log = p.Min, scale == "log"
	if scale == "pow2" {
		for power := math.Exp2(math.Ceil(math.Log2(p.Min))); power <= p.Max; power *= 2 {
			p.Values = append(p.Values, power)
		}
		if len(p.Values) == 0 {
			t.fail("min", "the range of %s is empty, as no power of two lies from %v to %v; widen it", name, p.Min, p.Max)
			return p
		}
		p.Default, p.Min, p.Max = p.Values[0], 0, 0
	} else if p.Kind == space.Int {
		p.Step = max(p.Step, 1)
	}
	if t.has("default") {
		setDefault(t, &p, t.values["default"])
	}
	return p
}
