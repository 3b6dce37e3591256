package events

import (
	"testing"

	"hone/events/space"
)

func TestACaseSettlesThoughItsReferenceIsReopenedAfterIt(t *testing.T) {
	two := space.Param{Name: "x", Kind: space.Int, Values: []float64{0, 1}}
	baseline, other := space.Config{0, 0}, space.Config{1, 0}
	log := []Body{
		&Started{
			Experiment: Experiment{Space: space.Spec{Params: []space.Param{two, two}}, Study: &Study{Inputs: 1, Suite: &Suite{}}},
			Settings:   Settings{Job: JobLearn, Learning: &Learning{Samples: 1}},
		},
		&Session{}, &Shortlist{Configs: []space.Config{other}},
	}
	for trial, config := range []space.Config{baseline, other} {
		log = append(log, &Request{Trial: trial, Config: config}, &Round{Round: trial, Phase: PhaseLearn, Passes: []int{trial}},
			&Sample{Round: trial, Trial: trial, Status: OK, Value: 1}, &Estimate{Round: trial, Trials: []TrialEstimate{{Trial: trial, Status: OK, Count: 1}}})
	}
	var book Notebook
	for _, body := range append(log, &Shortlist{Configs: []space.Config{other, baseline}}) {
		if err := book.Fold(Event{Body: body}); err != nil {
			t.Fatal(err)
		}
	}
	if len(book.Cases) != 2 || len(book.Unsettled) != 0 {
		t.Errorf("of %d cases, %d are unsettled", len(book.Cases), len(book.Unsettled))
	}
}
