package wording

import (
	"fmt"
	"slices"

	"hone/replay"
)

// fewestSeeds is how many the interval of a median needs to hold at 95%.
const fewestSeeds = 6

// Spread names the bounds of a median over so many seeds.
func Spread(seeds int) string {
	if seeds < fewestSeeds {
		return "range"
	}
	return "95% interval"
}

func figure(f replay.Figure) string { return Figure(float64(f)) }

// A race holds the same strategies on each oracle.
type race struct {
	oracles [][]entry
	seeds   int
}

// An entry is a strategy with the interval of a figure of which less is better.
type entry struct {
	strategy  string
	low, high replay.Figure
}

// say gives a strategy the title only where its interval lies below every other's.
func (r *race) say(t *Text, title, command string) {
	wins := make([]int, len(r.oracles[0]))
	for _, entries := range r.oracles {
		for i, own := range entries {
			overlaps := func(other entry) bool { return other.low <= own.high }
			if r.seeds >= fewestSeeds && !slices.ContainsFunc(slices.Concat(entries[:i], entries[i+1:]), overlaps) {
				wins[i]++
			}
		}
	}
	most := slices.Max(wins)
	if most == 0 {
		t.Say("No strategy is shown to be %s%s.", title, only(r.seeds < fewestSeeds, fmt.Sprintf("; that takes %d seeds", fewestSeeds)))
		return
	}
	for count := most; count > 0; count-- {
		for i, e := range r.oracles[0] {
			if wins[i] == count {
				t.Say("The %s strategy is %s%s.", e.strategy, title, only(len(r.oracles) > 1, fmt.Sprintf(", on %d of %d oracles", count, len(r.oracles))))
			}
		}
	}
	t.Say("Use it with: hone %s --strategy %s", command, r.oracles[0][slices.Index(wins, most)].strategy)
}
