package events

import (
	"math/rand/v2"
	"slices"
	"testing"

	"hone/events/space"
)

func TestTheRankingIsTheSameHoweverSeldomItIsRead(t *testing.T) {
	var often, seldom Ledger
	fold := func(body Body) {
		for _, l := range []*Ledger{&often, &seldom} {
			if err := l.Fold(Event{Body: body}); err != nil {
				t.Fatal(err)
			}
		}
	}
	ids := func(l *Ledger) (ids []int) {
		for _, trial := range l.Ranking() {
			ids = append(ids, trial.ID)
		}
		return ids
	}
	fold(&Started{})
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 3 * maxUnread {
		fold(&Request{Trial: i})
		fold(&Round{Round: i, Passes: []int{i}})
		estimate := TrialEstimate{Trial: rng.IntN(i + 1), Status: []Status{OK, OK, Crashed}[i%3], Loss: rng.Float64(), Cold: i%2 == 0}
		fold(&Estimate{Round: i, Cold: float64(i/2500) / 10, Trials: []TrialEstimate{estimate}})
		if often.Ranking(); i%1400 == 1399 || i == 3*maxUnread-1 {
			if !slices.Equal(ids(&often), ids(&seldom)) || !slices.IsSortedFunc(often.Ranking(), byLoss) {
				t.Fatalf("they differ after %d estimates", i+1)
			}
		}
	}
}

func TestAnEventThatRefersToNothingIsRefused(t *testing.T) {
	text := space.Param{Name: "v", Kind: space.Text, Values: space.Indexes(2), Labels: []string{"a", "b"}}
	experiment := Experiment{Space: space.Spec{Params: []space.Param{text}}}
	opening := []Body{&Started{Experiment: experiment}, &Request{Config: space.Config{1}}}
	for name, log := range map[string][]Body{
		"inputs":  {&Started{Experiment: Experiment{Study: &Study{Inputs: 1}}}},
		"choice":  {&Started{Experiment: Experiment{Space: experiment.Space, Study: &Study{Choose: "w"}}}},
		"huge":    {&Started{Experiment: Experiment{Space: space.Spec{Inputs: []space.Param{{Max: 1e12, Step: 1}}}}}},
		"label":   append(opening[:2:2], &Request{Trial: 1, Config: space.Config{2}}),
		"warmups": append(opening[:2:2], &Round{Passes: []int{0}, Warmups: 2}),
		"best":    append(opening[:2:2], &Finished{Outcome: Tie, Best: 1}),
		"verdict": append(opening[:2:2], &Finished{Outcome: Better}),
	} {
		var l Ledger
		for i, body := range log {
			if err := l.Fold(Event{Body: body}); (err != nil) != (i == len(log)-1) {
				t.Errorf("%s, event %d: %v", name, i+1, err)
			}
		}
	}
}
