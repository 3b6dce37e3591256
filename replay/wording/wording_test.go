package wording

import (
	"math"
	"strings"
	"testing"

	"hone/events"
	"hone/replay"
)

func TestAFrontThatWinsByALaterObjectiveIsNoTie(t *testing.T) {
	even := events.Interval{Estimate: 1, Low: 0.98, High: 1.02}
	member := func(size events.Interval, changes ...replay.Change) replay.Member {
		return replay.Member{Changes: changes, Rounds: 12, Values: []replay.Value{{Objective: events.WallTime, Gain: even}, {Objective: events.ArtifactSize, Gain: size}}}
	}
	baseline, small := member(events.Interval{Estimate: 1, Low: 1, High: 1}), member(events.Interval{Estimate: 2, Low: 1.9, High: 2.1}, replay.Change{Name: "opt"})
	const gain = "Better than the baseline by size: 2.000x (95% interval 1.900 to 2.100), confirmed on 12 fresh rounds."
	for _, c := range []struct {
		front []replay.Member
		want  string
	}{{[]replay.Member{small}, gain}, {[]replay.Member{baseline, small}, gain}, {[]replay.Member{baseline}, "Tie: keep the baseline, as nothing gained."}} {
		result := &replay.Result{Verdict: events.Tie, Reason: "nothing gained", Objective: events.WallTime, Front: c.front}
		if got := Result(result).Answer[0].Sentence; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAStrategyIsNamedOnlyIfItsIntervalIsClear(t *testing.T) {
	never := replay.Figure(math.Inf(1))
	for _, c := range []struct {
		seeds         int
		model, random replay.Spread
		want          string
	}{
		{31, replay.Spread{Low: 1, High: 2}, replay.Spread{Low: 3, High: never}, "The model strategy is the cheapest way to come within 7% of"},
		{31, replay.Spread{Low: never, High: never}, replay.Spread{Low: 3, High: 4}, "The random strategy is"},
		{31, replay.Spread{Low: 1, High: 3}, replay.Spread{Low: 2, High: 9}, "No strategy"},
		{31, replay.Spread{Low: never, High: never}, replay.Spread{Low: never, High: never}, "No strategy"},
		{5, replay.Spread{Low: 1, High: 2}, replay.Spread{Low: 3, High: 4}, "No strategy"},
	} {
		comparison := &replay.Comparison{Within: 0.07, Strategies: []string{"model", "random"}, Seeds: c.seeds}
		scores := []replay.Score{{Strategy: "model", Seeds: c.seeds, Cost: c.model}, {Strategy: "random", Seeds: c.seeds, Cost: c.random}}
		if got := Searches(comparison, scores).Answer[0].Sentence; !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
