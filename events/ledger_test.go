package events

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"hone/events/space"
)

func TestTheRankingIsRightHoweverSeldomItIsRead(t *testing.T) {
	for _, interval := range []int{1, 7, 700} {
		var l Ledger
		fold := func(body Body) {
			if err := l.Fold(Event{Body: body}); err != nil {
				t.Fatal(err)
			}
		}
		fold(&Started{})
		rng := rand.New(rand.NewPCG(1, 2))
		for i := range 1500 {
			fold(&Request{Trial: i})
			fold(&Round{Round: i, Passes: []int{i}})
			estimate := TrialEstimate{Trial: rng.IntN(i + 1), Status: []Status{OK, OK, Crashed}[i%3], Loss: float64(rng.IntN(200)) / 100, Cold: i%2 == 0}
			if fold(&Estimate{Round: i, Cold: float64(i/400) / 10, Trials: []TrialEstimate{estimate}}); i%interval > 0 {
				continue
			}
			want := slices.DeleteFunc(slices.Clone(l.Trials), func(t *Trial) bool { return t.Status != OK })
			slices.SortStableFunc(want, func(a, b *Trial) int { return cmp.Compare(a.Loss, b.Loss) })
			if !slices.Equal(l.Ranking(), want) {
				t.Fatalf("read every %d estimates, it is wrong after %d", interval, i+1)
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
