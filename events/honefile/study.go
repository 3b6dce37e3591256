package honefile

import (
	"slices"

	"hone/events"
	"hone/events/space"
)

// Limits of a study.
const (
	MaxVariants = 16
	MaxPrograms = 1000
)

// readStudy returns what [learn] asks for. Its faults count for every job.
func readStudy(t table, spec space.Spec) *events.Study {
	t.allow("choose", "prefer", "source", "counters")
	study := &events.Study{Inputs: len(spec.Inputs), Choose: t.text("choose")}
	switch {
	case t.has("choose") && (t.has("source") || t.has("counters")):
		t.fail("choose", "choose learns a variant for each input, and source learns from a suite of programs; remove one of them")
	case t.has("choose"):
		readChoice(t, spec)
	case t.has("prefer"):
		t.fail("prefer", `prefer names the variant that wins ties; add choose = "PARAMETER"`)
	case t.has("source") || t.has("counters"):
		study.Suite = &events.Suite{Source: t.text("source"), Counters: t.texts("counters")}
		if !t.has("source") {
			t.fail("counters", `counters need a source, "perf" or "cachegrind"`)
		}
		programs := 1.0
		for _, input := range spec.Inputs {
			programs *= input.Size()
		}
		if programs < 2 || programs > MaxPrograms {
			t.fail("source", `a suite needs 2 to %d programs; list them under [inputs], as in program = ["fft", "sort"]`, MaxPrograms)
		}
	}
	return study
}

// readChoice makes the preferred variant the default of the chosen parameter.
func readChoice(t table, spec space.Spec) {
	name := t.text("choose")
	named := func(p space.Param) bool { return p.Name == name }
	at := slices.IndexFunc(spec.Params, named)
	switch {
	case slices.ContainsFunc(spec.Inputs, named):
		t.fail("choose", "%s is an input, which the workload gives; to choose its value, move it to [run.params]", name)
	case at < 0:
		t.fail("choose", "choose names %q, which is not under [build.params] or [run.params]; check its spelling", name)
	case spec.Params[at].Size() < 2 || spec.Params[at].Size() > MaxVariants:
		t.fail("choose", "a choice is between 2 to %d variants, and %s has %v; list them", MaxVariants, name, spec.Params[at].Size())
	case spec.Params[at].When != "":
		t.fail("choose", "%s has a condition, so it cannot always be chosen; use a constraint to rule out a variant on some inputs", name)
	case t.has("prefer") && (t.options.Job == events.JobLearn || t.options.Job == events.JobRecord):
		setDefault(t, &spec.Params[at], t.values["prefer"])
	}
}

// flatten makes the inputs parameters. In a choice, the parameters that are not
// chosen keep their defaults.
func flatten(spec space.Spec, study *events.Study) space.Spec {
	for i := range spec.Params {
		if p := &spec.Params[i]; study.Choose != "" && p.Name != study.Choose {
			p.Values, p.Log, p.Promise = []float64{p.Default}, false, nil
		}
	}
	spec.Params, spec.Inputs = append(spec.Params, spec.Inputs...), nil
	return spec
}
