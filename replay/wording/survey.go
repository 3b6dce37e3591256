package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hone/replay/unrolling"
)

// Survey gives the account of a run that measures what unrolling gains.
func Survey(r *unrolling.Result) Account {
	var a Account
	a.Answer.Say("%s", r.Headline())
	sayGreatestGains(&a.Answer, r)
	for i := range r.Workloads {
		a.Digest.Begin("%s", r.Workloads[i].Title())
		a.Digest = append(a.Digest, Gains(&r.Workloads[i])...)
	}
	a.Digest.Begin("%s", unrolling.Legend)
	a.Closing.Begin("Run %s: %s.", r.Run, Counted(r.Rounds, "round"))
	return a
}

// sayGreatestGains ranks the loops by the part of the program's time that their best factor saves.
func sayGreatestGains(t *Text, r *unrolling.Result) {
	const shown = 8
	type winner struct {
		saved float64
		row   []string
	}
	var winners []winner
	var options string
	for _, w := range r.Workloads {
		for _, c := range w.Cases {
			faster := slices.DeleteFunc(slices.Clone(c.Gains), func(g unrolling.Gain) bool { return g.Factor < 2 || g.Verdict != unrolling.Faster })
			if len(faster) == 0 {
				continue
			}
			best, written := slices.MaxFunc(faster, func(a, b unrolling.Gain) int { return cmp.Compare(a.Gain, b.Gain) }), ""
			if g := c.Gain(0); g != nil {
				written = g.String()
			}
			options = cmp.Or(options, best.Code.Options)
			winners = append(winners, winner{best.Gain * c.Share, []string{c.Name(), w.Input, fmt.Sprintf("%.1f%%", 100*c.Share), best.Variant(), best.String(), written}})
		}
	}
	slices.SortStableFunc(winners, func(a, b winner) int { return cmp.Compare(b.saved, a.saved) })
	var rows [][]string
	for _, w := range winners[:min(len(winners), shown)] {
		rows = append(rows, w.row)
	}
	if len(rows) > 0 {
		t.Begin("The greatest gains over no unrolling, ± their 95%% intervals. Each is the best of several factors, which flatters it:")
		t.Tabulate([]string{"Loop", "Input", "Time", "Unrolled", "Gain", "As written"}, rows)
		t.Say("To apply one, put #pragma GCC unroll N before the loop, or in Fortran !GCC$ unroll N.%s", only(options != "", " The compiler obeys that with "+options+"."))
	}
}

// Gains tabulates those of each hot loop of a workload, and of the whole program.
func Gains(w *unrolling.Workload) Text {
	head, whole := []string{"Loop", "Time", "Trips"}, []string{"whole program", "", ""}
	for _, g := range w.Whole {
		if g.Factor != 1 {
			head, whole = append(head, strings.ToUpper(g.Variant()[:1])+g.Variant()[1:]), append(whole, g.String())
		}
	}
	var rows [][]string
	for _, c := range w.Cases {
		row := []string{c.Name(), fmt.Sprintf("%.1f%%", 100*c.Share), Figure(c.Trips)}
		for _, g := range c.Gains {
			if g.Factor != 1 {
				row = append(row, g.String()+g.Copies())
			}
		}
		if c.NoDirective != "" {
			row = append(row, "as "+c.NoDirective)
		}
		rows = append(rows, row)
	}
	var t Text
	t.Tabulate(head, append(rows, whole))
	return t
}
