package unrolling

import (
	"fmt"
	"slices"
)

// A split is samples to learn from, and sets of others to be tested on.
type split struct {
	training []Sample
	tests    [][]Sample
}

// A protocol is a way to split a corpus.
type protocol struct {
	name, note string
	splits     []split
}

// protocols returns the three of the thesis, and the one that leaves each benchmark out.
func (c Corpus) protocols(factor int) []protocol {
	axis, note := func(s Sample) int { return s.Workload.Threads }, "across thread counts"
	if !slices.ContainsFunc(c, func(b *Benchmark) bool { return len(levels(b.Samples, axis)) >= 3 }) {
		axis, note = func(s Sample) int { return s.Level }, "across input sizes, as no benchmark has three thread counts"
	}
	between, beyond := protocol{name: "interpolation", note: note}, protocol{name: "extrapolation", note: note}
	across := protocol{name: "across benchmarks", note: "trained on one, tested on each other"}
	leftOut := protocol{name: LeftOut, note: "trained on all others"}
	for _, b := range c {
		own := measured(b.Samples, factor)
		all := levels(own, axis)
		where := func(keep func(level int) bool) []Sample {
			return slices.DeleteFunc(slices.Clone(own), func(s Sample) bool { return !keep(axis(s)) })
		}
		for i, tested := range all {
			test := where(func(level int) bool { return level == tested })
			if 0 < i && i < len(all)-1 {
				between.add(where(func(level int) bool { return level != tested }), test)
			}
			if i >= 2 {
				beyond.add(where(func(level int) bool { return level < tested }), test)
			}
		}
		var others [][]Sample
		for _, other := range c {
			if other != b {
				others = append(others, measured(other.Samples, factor))
			}
		}
		across.add(own, others...)
		leftOut.add(measured(c.samples(b), factor), own)
	}
	return []protocol{between, beyond, across, leftOut}
}

// LeftOut names the protocol that leaves each benchmark out in turn.
const LeftOut = "each benchmark left out"

func (p *protocol) add(training []Sample, tests ...[]Sample) {
	if tests = slices.DeleteFunc(tests, func(test []Sample) bool { return len(test) == 0 }); len(training) > 0 && len(tests) > 0 {
		p.splits = append(p.splits, split{training, tests})
	}
}

func levels(samples []Sample, axis func(Sample) int) []int {
	var all []int
	for _, s := range samples {
		all = append(all, axis(s))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (c Corpus) census(factor int) (Census, error) {
	census := Census{Benchmarks: len(c)}
	for _, b := range c {
		loops, clearLoops := map[string]bool{}, map[string]bool{}
		for _, s := range measured(b.Samples, factor) {
			census.Cases, loops[s.Name()] = census.Cases+1, true
			switch g := s.Gain(factor); {
			case !g.clear():
				continue
			case g.Gain > 0:
				census.Gains++
			default:
				census.Losses++
			}
			clearLoops[s.Name()] = true
		}
		census.Loops, census.ClearLoops = census.Loops+len(loops), census.ClearLoops+len(clearLoops)
	}
	if census.Cases == 0 {
		return census, fmt.Errorf("no loop was measured unrolled by %d; choose a --factor that was", factor)
	}
	return census, nil
}
