package wording

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"hone/replay"
)

// Searches gives the account of a comparison of search strategies. The scores
// are by oracle, and then by strategy.
func Searches(c *replay.Comparison, scores []replay.Score) Account {
	var a Account
	oracles := slices.Collect(slices.Chunk(scores, len(c.Strategies)))
	target := strconv.FormatFloat(100*c.Within, 'g', 12, 64) + "% of the optimum"
	sayCheapest(&a.Answer, oracles, target)
	samples := map[bool]string{true: "all", false: "adaptive"}[c.AllSamples]
	a.Answer.Begin("Seconds of measurement to come within %s, with %s samples; medians of %s:", target, samples, Counted(c.Seeds, "seed"))
	var rows [][]string
	logCosts := make([]float64, len(c.Strategies))
	for i, s := range scores {
		rows = append(rows, []string{s.Oracle, s.Strategy, figure(s.Cost.Median), figure(s.Cost.Low) + " to " + figure(s.Cost.High),
			figure(s.Time.Median), figure(s.Evaluations.Median), fmt.Sprintf("%d/%d", s.Reached, s.Seeds)})
		logCosts[i%len(c.Strategies)] += math.Log(float64(s.Cost.Median))
	}
	if len(oracles) > 1 {
		for i, strategy := range c.Strategies {
			rows = append(rows, []string{"geometric mean", strategy, Figure(math.Exp(logCosts[i] / float64(len(oracles))))})
		}
	}
	a.Answer.Tabulate([]string{"Oracle", "Strategy", "Cost", Spread(c.Seeds), "Time", "Configurations", "Reached"}, rows)
	for _, group := range oracles {
		sayGaps(&a.Digest, group)
	}
	return a
}

func sayCheapest(t *Text, oracles [][]replay.Score, target string) {
	race, reached := race{seeds: oracles[0][0].Seeds}, 0
	for _, group := range oracles {
		var entries []entry
		for _, s := range group {
			entries, reached = append(entries, entry{s.Strategy, s.Cost.Low, s.Cost.High}), reached+s.Reached
		}
		race.oracles = append(race.oracles, entries)
	}
	if len(oracles[0]) == 1 {
		t.Say("The %s strategy came within %s in %d of %s.", oracles[0][0].Strategy, target, reached, Counted(len(oracles)*race.seeds, "simulation"))
	} else {
		race.say(t, "the cheapest way to come within "+target, "tune")
	}
}

// sayGaps shows the curves of one oracle. All end at the same cost.
func sayGaps(t *Text, scores []replay.Score) {
	const shown = 8
	widest := slices.MaxFunc(scores, func(a, b replay.Score) int { return len(a.Curve) - len(b.Curve) }).Curve
	widest = widest[max(0, len(widest)-shown):]
	rows := [][]string{{""}}
	for _, point := range widest {
		rows[0] = append(rows[0], Figure(point.Cost)+" s")
	}
	for _, s := range scores {
		row := []string{s.Strategy}
		for i := len(s.Curve) - len(widest); i < len(s.Curve); i++ {
			cell := ""
			if i >= 0 {
				cell = Figure(math.Round(float64(s.Curve[i].Gap.Median)*10) / 10)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	t.Begin("%s, percent from the optimum after so many seconds:", scores[0].Oracle)
	t.Tabulate(nil, rows)
}
