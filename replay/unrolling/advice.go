package unrolling

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"hone/events"
)

// leastGain is the predicted gain for which a loop is worth changing.
const leastGain = 0.02

// A Recommendation is for one loop, over all the workloads on which it is hot.
type Recommendation struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Along holds the lines of short loops that go with it.
	Along []int `json:"along,omitempty"`
	// Share is its mean part of the program's time.
	Share float64 `json:"share"`
	// Factor is 0 to leave the loop as it is written, and 1 to forbid unrolling.
	Factor int `json:"factor"`
	// Gain is the part of the loop's time that the change is predicted to save.
	Gain float64 `json:"gain"`
	// Confidence estimates the chance that the change saves time, or if there is none,
	// that the most promising one would not.
	Confidence float64 `json:"confidence"`
	// Options must be given to the compiler, or it ignores the directive.
	Options string `json:"options,omitempty"`
	// Reason says why the loop cannot be changed.
	Reason string `json:"reason,omitempty"`
}

// Name identifies the loop.
func (r *Recommendation) Name() string { return (&events.Loop{File: r.File, Line: r.Line}).Name() }

// Action words the recommendation.
func (r *Recommendation) Action() string {
	switch {
	case r.Reason != "":
		return "leave it, as " + r.Reason
	case r.Factor == 0:
		return "leave it"
	case r.Factor == 1:
		return "forbid unrolling"
	}
	return fmt.Sprint("unroll by ", r.Factor)
}

// Factors lists those above 1 that were measured.
func (c Corpus) Factors() []int {
	factors := map[int]bool{}
	for _, s := range c.samples(nil) {
		for _, g := range s.Gains {
			if g.Factor > 1 && g.Verdict.Measured() {
				factors[g.Factor] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(factors))
}

// Advise recommends on each hot loop of a program, the longest first. It uses
// the result's profile, counts and builds, and none of its gains.
func (c Corpus) Advise(result *Result) ([]Recommendation, error) {
	var program Corpus
	program.Add(result)
	m := fitModel(c.samples(nil), asWritten, rand.New(rand.NewPCG(0, 0)))
	if m == nil {
		return nil, errors.New("no loop that it learns from was measured both unrolled and as written")
	}
	return m.advise(program[0].Samples), nil
}

func (m *model) advise(samples []Sample) []Recommendation {
	byLoop, workloads := map[string][]Sample{}, map[*Workload]bool{}
	for _, s := range samples {
		byLoop[s.Name()], workloads[s.Workload] = append(byLoop[s.Name()], s), true
	}
	var advice []Recommendation
	for _, name := range slices.Sorted(maps.Keys(byLoop)) {
		r := m.recommend(byLoop[name])
		r.Share /= float64(len(workloads))
		advice = append(advice, r)
	}
	slices.SortStableFunc(advice, func(a, b Recommendation) int { return cmp.Compare(b.Share, a.Share) })
	return advice
}

// recommend weighs a loop's workloads by its share of each.
func (m *model) recommend(samples []Sample) Recommendation {
	first := samples[0]
	r := Recommendation{File: first.File, Line: first.Line, Along: first.Along, Gain: math.Inf(-1)}
	for _, s := range samples {
		r.Share += s.Share
	}
	for _, g := range first.Gains {
		if slices.ContainsFunc(samples, func(s Sample) bool { return !s.changes(g.Factor) }) {
			continue
		}
		var gain, chance float64
		for _, s := range samples {
			predicted := m.predict(s, g.Factor)
			gain, chance = gain+predicted.gain*s.Share/r.Share, chance+predicted.chance*s.Share/r.Share
		}
		if gain > r.Gain {
			r.Factor, r.Gain, r.Confidence, r.Options = g.Factor, gain, chance, g.Code.Options
		}
	}
	if r.Factor == 0 {
		r.Gain, r.Confidence, r.Reason = 0, 1, cmp.Or(first.NoDirective, "no directive changes what the compiler does")
	} else if r.Gain < leastGain || r.Confidence < 0.5 {
		r.Factor, r.Gain, r.Confidence, r.Options = 0, 0, 1-r.Confidence, ""
	}
	return r
}

// changes reports whether the compiler obeys a factor, and would not do the same unasked.
func (c *Case) changes(factor int) bool {
	g := c.Gain(factor)
	return g != nil && factor > 0 && c.NoDirective == "" && g.Verdict != Ignored && g.Verdict != Replaced && g.Code.Unrolled != c.Code.Unrolled
}
