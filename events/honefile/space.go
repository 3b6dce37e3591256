package honefile

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"hone/events"
	"hone/events/space"
)

// Limits of an experiment's space.
const (
	MaxParams = 2000
	MaxInputs = 64
)

// readSpace gathers the parameters, inputs and constraints, and returns the
// study if the job is one.
func readSpace(root table) (space.Spec, *events.Study) {
	spec := space.Spec{Constraints: root.texts("constraints")}
	for i, formula := range spec.Constraints {
		checkBrackets(root, placeOf(root, i), formula)
	}
	shared := root.texts("shared")
	homes := map[string]table{}
	read := func(t table, toBuild bool) []space.Param {
		for _, name := range t.keys() {
			if earlier, taken := homes[name]; taken {
				t.fail(name, "%s is defined on line %d too; define it once, and list it in shared = [...] to reach both the build and the run", name, root.line(earlier.place(name)))
			}
			homes[name] = t
		}
		params := readParams(t)
		for i := range params {
			both := slices.Contains(shared, params[i].Variable())
			params[i].ToBuild, params[i].ToRun = toBuild || both, !toBuild || both
		}
		return params
	}
	spec.Params = slices.Concat(read(root.table("build").table("params"), true), read(root.table("run").table("params"), false))
	spec.Inputs = read(root.table("inputs"), false)

	for _, name := range shared {
		if _, defined := homes[name]; !defined {
			root.fail("shared", "shared lists %q, which is no parameter or input; check its spelling", name)
		}
	}
	study := readStudy(root.table("learn"), spec)
	if job := root.options.Job; job != events.JobLearn && (job != events.JobRecord || !root.has("learn")) {
		study = nil
	}
	combinations := 1.0
	for _, input := range spec.Inputs {
		if input.When != "" || input.Group != "" {
			homes[input.Variable()].fail(input.Variable(), "an input takes neither when nor flags; list its values")
		}
		if combinations *= input.Size(); combinations > MaxInputs && study == nil {
			homes[input.Variable()].fail(input.Variable(), "the inputs have over %d combinations, and each is run for every sample; list fewer, or use `hone learn`", MaxInputs)
		}
	}
	if study != nil {
		spec = flatten(spec, study)
	}
	if len(spec.Params) > MaxParams {
		root.failAt(nowhere, "%d parameters are over the limit of %d", len(spec.Params), MaxParams)
	}
	if root.options.Job != events.JobLoops && !slices.ContainsFunc(spec.Params, func(p space.Param) bool { return p.Size() > 1 }) {
		root.failAt(nowhere, "there is nothing to tune; give a parameter two or more values under [build.params] or [run.params]")
	}
	if root.fault == nil {
		checkFormulas(root, spec, homes)
	}
	return spec, study
}

func placeOf(root table, constraint int) place {
	return root.place("constraints", strconv.Itoa(constraint))
}

func checkBrackets(t table, at place, formula string) {
	depth := 0
	for _, r := range quoted.ReplaceAllString(formula, "") {
		if strings.ContainsRune(")]}", r) {
			depth--
		} else if strings.ContainsRune("([{", r) {
			if depth++; depth > maxNesting {
				t.failAt(at, "the brackets of the formula are nested beyond the limit of %d levels", maxNesting)
			}
		}
	}
}

func checkFormulas(root table, spec space.Spec, homes map[string]table) {
	compiled, err := space.New(spec)
	if fault, failed := errors.AsType[*space.FormulaError](err); failed {
		at := placeOf(root, fault.Constraint)
		if name, _, _ := strings.Cut(fault.Param, ":"); name != "" {
			at = homes[name].place(name, "when")
		}
		root.failAt(at, "%v", err)
		return
	}
	constraint, broken := compiled.Broken(compiled.Baseline())
	if !broken {
		return
	}
	source := spec.Constraints[constraint]
	if example := findValid(compiled); example != nil {
		var changes []string
		for _, i := range example.Differences(compiled.Baseline()) {
			changes = append(changes, spec.Params[i].Name+" = "+spec.Params[i].Format(example[i]))
		}
		root.failAt(placeOf(root, constraint), "the baseline breaks the constraint %.200q; make it valid with default = ... or by listing another value first, such as %s",
			source, strings.Join(changes, ", "))
		return
	}
	root.failAt(placeOf(root, constraint), "no valid configuration was found: the baseline breaks %.200q, and no other meets all constraints; loosen one, or set defaults that meet them", source)
}

// findValid returns a valid point close to the baseline, or nil.
func findValid(compiled *space.Space) space.Config {
	rng := rand.New(rand.NewPCG(1, 1))
	// A draw that fails tests a formula thousands of times, so long ones get fewer.
	longest := len(slices.MaxFunc(compiled.Constraints, func(a, b string) int { return len(a) - len(b) }))
	for range min(100, 1+10_000/longest) {
		config, valid := compiled.Draw(rng)
		if !valid {
			continue
		}
		for _, i := range config.Differences(compiled.Baseline()) {
			closer := slices.Clone(config)
			if closer[i] = compiled.Baseline()[i]; compiled.Admit(closer) {
				config = closer
			}
		}
		return config
	}
	return nil
}
