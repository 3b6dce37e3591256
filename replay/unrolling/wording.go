package unrolling

import (
	"fmt"
	"strings"
)

// Legend explains a table of gains.
const Legend = "A gain is the part of a loop's time that it saves against the same loop with unrolling forbidden, ± its 95% interval.\n" +
	"In brackets are the copies that the compiler made, if not those asked for."

// Headline says in a sentence what the run found.
func (r *Result) Headline() string {
	var faster, slower, cases int
	for _, w := range r.Workloads {
		for _, c := range w.Cases {
			has := map[Verdict]int{}
			for _, g := range c.Gains {
				if g.Factor > 1 {
					has[g.Verdict] = 1
				}
			}
			cases, faster, slower = cases+1, faster+has[Faster], slower+has[Slower]
		}
	}
	if r.Rounds < 2 {
		return fmt.Sprintf("Hot loops, counted once for each input: %d. No gain has been measured.", cases)
	}
	text := fmt.Sprintf("Hot loops, counted once for each input: %d. Some factor makes %d faster, and some factor makes %d slower.", cases, faster, slower)
	if !r.Finished {
		text += " The run is unfinished."
	}
	return text
}

// Title names a workload, and says how much of its time its loops make up.
func (w *Workload) Title() string {
	var share float64
	for _, c := range w.Cases {
		share += c.Share
	}
	return strings.TrimPrefix(fmt.Sprintf("%s: these loops take %.0f%% of %.3g s of CPU time", w.Input, 100*share, w.Seconds), ": ")
}

// Variant names what was built.
func (g *Gain) Variant() string {
	if g.Factor == 0 {
		return "as written"
	}
	return fmt.Sprint("by ", g.Factor)
}

// Copies notes how far the compiler unrolled the loop, unless that is as asked.
func (g *Gain) Copies() string {
	switch {
	case g.Code.Complete:
		return " [all]"
	case g.Code.Unrolled != g.Factor && g.Code.Unrolled > 0:
		return fmt.Sprintf(" [%d]", g.Code.Unrolled)
	}
	return ""
}
