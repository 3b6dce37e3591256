package events

import (
	"slices"
	"strconv"

	"hone/events/space"
)

// Unrolling is set in an experiment whose builds hone gives unroll directives.
// Its last parameter is then VariantParam, and the others keep their defaults.
type Unrolling struct {
	// Share is the part of the time in innermost loops that the hot ones make up.
	Share float64 `msgpack:"share,omitempty"`
	// Advice holds the directives of VariantAdvised.
	Advice []Directive `msgpack:"advice,omitempty"`
	// Oversubscribe allows more threads than the runner has cores.
	Oversubscribe bool `msgpack:"oversubscribe,omitempty"`
}

// VariantParam says what a build does to the hot loops. Its labels are these
// variants, and unroll factors as numbers, of which 1 forbids unrolling.
const (
	VariantParam   = "HONE_UNROLL"
	VariantWritten = "written"
	VariantCounted = "counted"
	VariantAdvised = "advised"
)

// ThreadsInput is the input that holds the number of threads.
const ThreadsInput = "OMP_NUM_THREADS"

// LoopManifest is the output in which such a build lists its loops, as JSON.
const LoopManifest = ".hone-loops.json"

// The sources of the readings of loops. A profile has each loop's seconds,
// summed over threads, and those of the whole program as its divisor. A tally
// has each loop's iterations, and then each one's entries under its name and EntriesSuffix.
const (
	SourceProfile = "profile"
	SourceTally   = "tally"
	EntriesSuffix = " entries"
)

// Variant returns the label of a configuration's variant, and its factor or 0.
func (e *Experiment) Variant(config space.Config) (label string, factor int) {
	last := len(config) - 1
	label = e.Space.Params[last].Format(config[last])
	factor, _ = strconv.Atoi(label) // the named variants have none
	return label, factor
}

// A Directive asks for a loop to be unrolled.
type Directive struct {
	// Loop is the loop's name, FILE:LINE.
	Loop   string `msgpack:"loop" json:"loop"`
	Factor int    `msgpack:"factor" json:"factor"`
}

// VaryLoops makes an experiment one about unrolling, with the variants as its only
// choice. Threads, unless empty, become an input. A list of them that the
// experiment would tune does too.
func (e *Experiment) VaryLoops(unrolling Unrolling, variants []string, threads []int) {
	e.Unrolling, e.Run.Others = &unrolling, nil
	spec := &e.Space
	spec.Constraints = nil // the defaults meet them
	isThreads := func(p space.Param) bool { return p.Name == ThreadsInput }
	input := space.Param{Name: ThreadsInput, Kind: space.Int, ToRun: true}
	for _, p := range slices.Concat(spec.Params, spec.Inputs) {
		if isThreads(p) && p.Kind == space.Int {
			input.Values, input.ToBuild = p.Values, p.ToBuild
		}
	}
	if len(threads) > 0 {
		input.Values = nil
		for _, count := range slices.Compact(slices.Sorted(slices.Values(threads))) {
			input.Values = append(input.Values, float64(count))
		}
	}
	if len(input.Values) > 0 {
		input.Default = input.Values[0]
		spec.Params, spec.Inputs = slices.DeleteFunc(spec.Params, isThreads), append(slices.DeleteFunc(spec.Inputs, isThreads), input)
	}
	for i := range spec.Params {
		p := &spec.Params[i]
		p.Values, p.When, p.Promise = []float64{p.Default}, "", nil
	}
	spec.Params = append(spec.Params, space.Param{Name: VariantParam, Kind: space.Text, Labels: variants, Values: space.Indexes(len(variants)), ToBuild: true})
}
