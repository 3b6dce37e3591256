package replay

import (
	"math"
	"time"

	"hone/events"
)

// Unconfirmed is the verdict of a run that has not finished.
const Unconfirmed events.Outcome = "unconfirmed"

// A Result is what a run found, as far as it got.
type Result struct {
	Run     string         `json:"run"`
	Verdict events.Outcome `json:"verdict"`
	Reason  string         `json:"reason,omitempty"`
	Answer
	// Speedup comes from the confirmation alone. It is exactly 1 on a tie, as
	// the baseline is then the answer, and absent from an unfinished run.
	Speedup *events.Interval `json:"speedup"`
	Pairs   int              `json:"confirmation_pairs"`
	// Candidate is a configuration that was not shown to be better.
	Candidate *Candidate `json:"candidate,omitempty"`
	// Front is set when there are several objectives, the best by the first one first.
	Front []Member `json:"front,omitempty"`

	Objective events.Objective `json:"objective"`
	// BaselineValue and BestValue are geometric means over the inputs.
	BaselineValue float64 `json:"baseline_value"`
	BestValue     float64 `json:"best_value"`

	Evaluations int                   `json:"evaluations"`
	Builds      int                   `json:"builds"`
	Samples     int                   `json:"samples"`
	Failures    map[events.Status]int `json:"failures"`
	// Examples holds the first failure of each kind.
	Examples map[events.Status]string `json:"failure_examples,omitempty"`
	// Unchecked names output that varies between the baseline's own runs.
	Unchecked string `json:"unchecked_output,omitempty"`

	Strategy string    `json:"strategy"`
	Seed     uint64    `json:"seed"`
	Started  time.Time `json:"started"`
	Seconds  float64   `json:"seconds"`
}

// A Candidate is a configuration with the speed-up that its samples suggest.
type Candidate struct {
	Changes string          `json:"changes"`
	Speedup events.Interval `json:"speedup"`
}

// A Summary folds a run into its result. The zero value is ready to use.
type Summary struct {
	events.Ledger
	failureTally
	// Phase is that of the latest request or round.
	Phase     events.Phase
	unchecked string
	started   time.Time
	// confirmed holds the confirmation's samples, by trial.
	confirmed map[int][]*events.Sample
}

// Fold absorbs the next event.
func (s *Summary) Fold(e events.Event) error {
	if err := s.Ledger.Fold(e); err != nil {
		return err
	}
	s.tally(&s.Ledger, e.Body)
	switch body := e.Body.(type) {
	case *events.Started:
		s.started = time.Unix(0, e.Time).UTC()
		s.confirmed = map[int][]*events.Sample{}
	case *events.Request:
		s.Phase = body.Phase
	case *events.Round:
		if body.Phase != events.PhaseCalibrate {
			s.Phase = body.Phase
		}
	case *events.Sample:
		if body.Status == events.OK && body.Detail != "" {
			s.unchecked = body.Detail
		}
		if body.Status == events.OK && !body.Warmup && s.Rounds[body.Round].Phase == events.PhaseConfirm {
			s.confirmed[body.Trial] = append(s.confirmed[body.Trial], body)
		}
	}
	return nil
}

// ApparentSpeedup returns what the search's samples suggest of a trial. It
// flatters a leader, which was picked for looking good.
func (s *Summary) ApparentSpeedup(trial *events.Trial) float64 {
	return math.Exp(s.Baseline().Loss - trial.Subject.Loss)
}

// value returns that of the k-th objective. It prefers the confirmation's
// samples, so that it agrees with the speed-up.
func (s *Summary) value(trial *events.Trial, k int) float64 {
	logarithm := trial.Subject.LossBy(k)
	if samples := s.confirmed[trial.Subject.ID]; len(samples) > 0 {
		logarithm = 0
		for _, sample := range samples {
			logarithm += math.Log(sample.ValueOf(k)) / float64(len(samples))
		}
	} else if s.Experiment.Run.Goals()[k].Maximize {
		logarithm = -logarithm
	}
	return math.Exp(logarithm)
}

// Result returns the result so far. The summary must have folded an event.
func (s *Summary) Result() Result {
	result := Result{
		Run: s.Run, Verdict: Unconfirmed, Objective: s.Experiment.Run.Objective, Changes: []Change{},
		Evaluations: len(s.Trials), Builds: s.Builds, Samples: s.Samples,
		Failures: s.Failures, Examples: s.examples, Unchecked: s.unchecked,
		Strategy: s.Settings.Strategy, Seed: s.Settings.Seed, Started: s.started, Seconds: s.Active,
	}
	best := s.Leader()
	if finished := s.Finished; finished != nil {
		if result.Verdict, result.Reason = finished.Outcome, finished.Reason; finished.Outcome == events.Failed || len(s.Trials) == 0 {
			return result
		}
		best = s.Trials[finished.Best]
	}
	if best == nil || s.Baseline() == nil || s.Baseline().Status != events.OK {
		return result
	}
	switch result.Verdict {
	case events.Better:
		result.Speedup, result.Pairs = &s.Finished.Verdict.Speedup, s.Finished.Verdict.Pairs
	case events.Tie:
		result.Speedup = &events.Interval{Estimate: 1, Low: 1, High: 1}
		if verdict := s.Finished.Verdict; verdict != nil {
			result.Candidate, result.Pairs = &Candidate{s.Describe(s.Trials[verdict.Trial]), verdict.Speedup}, verdict.Pairs
		}
	default:
		if best != s.Baseline() {
			result.Candidate = &Candidate{s.Describe(best), events.Interval{Estimate: s.ApparentSpeedup(best)}}
		}
	}
	result.Answer, result.BaselineValue, result.BestValue = s.spellOut(best), s.value(s.Baseline(), 0), s.value(best, 0)
	result.Front = s.front()
	return result
}
