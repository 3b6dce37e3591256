package replay

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"hone/events"
	"hone/events/space"
	"hone/modeler/source"
	"hone/replay/oracle"
)

// A Lesson is what a run has learned, as far as it got. The zero value is ready
// to fold a log.
type Lesson struct {
	events.Notebook
	failureTally
	// low and high bound, for each parameter, the cases that succeeded. They are
	// worked out on first use.
	low, high space.Config
}

// Fold absorbs the next event.
func (l *Lesson) Fold(e events.Event) error {
	if err := l.Notebook.Fold(e); err != nil {
		return err
	}
	l.tally(&l.Ledger, e.Body)
	l.low, l.high = nil, nil
	return nil
}

// ReadLesson folds a run that learns. Its latest model may hold no heuristic.
func ReadLesson(source Source) (*Lesson, error) {
	l := &Lesson{}
	if err := source(l.Fold); err != nil {
		return nil, err
	}
	if l.Started == nil || l.Settings.Job != events.JobLearn {
		return nil, ErrNoHeuristic
	}
	return l, nil
}

func (l *Lesson) measuredRange(param int) (low, high float64) {
	if l.low == nil {
		count := len(l.Experiment.Space.Params)
		l.low, l.high = slices.Repeat([]float64{math.Inf(1)}, count), slices.Repeat([]float64{math.Inf(-1)}, count)
		for _, c := range l.Cases {
			if !c.Succeeded() {
				continue
			}
			for i, value := range c.Config {
				l.low[i], l.high[i] = min(l.low[i], value), max(l.high[i], value)
			}
		}
	}
	return l.low[param], l.high[param]
}

// ErrNoHeuristic says that a run has none to use.
var ErrNoHeuristic = errors.New("the run holds no heuristic; `hone learn` makes one")

// Usable returns why the lesson can predict nothing, or nil.
func (l *Lesson) Usable() error {
	switch {
	case l.Finished != nil && l.Finished.Outcome == events.Failed:
		return fmt.Errorf("run %s failed, and holds no heuristic: %s", l.Run, l.Finished.Reason)
	case !l.Model.Learned():
		return fmt.Errorf("run %s has learned nothing yet; `hone learn` resumes it", l.Run)
	}
	return nil
}

// Arguments returns the parameters that the heuristic takes.
func (l *Lesson) Arguments() []space.Param {
	params := l.Experiment.Space.Params
	if l.Experiment.Study.Subject() == events.Choice {
		return params[len(params)-l.Experiment.Study.Inputs:]
	}
	return params
}

// Function returns a choice or a run-time model as source code needs it.
func (l *Lesson) Function() source.Function {
	f := source.Function{Arguments: l.Arguments(), Tree: l.Model.Tree, Formula: l.Model.Formula, Predicts: l.predicts()}
	if f.Tree != nil {
		f.Chosen = l.Experiment.Space.Params[l.Experiment.Chosen()]
	}
	f.Notes = append(f.Notes, fmt.Sprintf("Learned by hone in run %s.", l.Run))
	if l.HostKind != "" {
		f.Notes = append(f.Notes, "Measured on "+l.HostKind+".")
	}
	for _, m := range l.Model.Quality {
		f.Notes = append(f.Notes, fmt.Sprintf("%s on %d unseen cases: %.3g (%.3g to %.3g)", m.Name, l.Model.Tested, m.Value, m.Low, m.High))
	}
	return f
}

func (l *Lesson) predicts() string {
	switch l.Experiment.Run.Objective.Unit() {
	case "s":
		return "seconds"
	case "B":
		return "bytes"
	}
	return "value"
}

// Outside says how a heuristic's arguments lie outside what it learned, or returns "".
func (l *Lesson) Outside(arguments space.Config) string {
	// Random cases seldom hit the very ends of a range.
	const reach = 2
	params := l.Experiment.Space.Params
	first := len(params) - len(arguments)
	var reasons []string
	for i, value := range arguments {
		p := &params[first+i]
		measuredLow, measuredHigh := l.measuredRange(first + i)
		switch low, high := p.Nearest(math.Inf(-1)), p.Nearest(math.Inf(1)); {
		case p.Kind == space.Text:
			if value == oracle.Unknown {
				reasons = append(reasons, p.Name+" has a value that was never measured")
			}
		case value < low || value > high:
			reasons = append(reasons, fmt.Sprintf("%s = %v is not within %s to %s", p.Name, value, p.Format(low), p.Format(high)))
		case l.Model.Formula != nil && low > 0 && value > reach*measuredHigh:
			reasons = append(reasons, fmt.Sprintf("%s = %v is far above the largest measured, %s", p.Name, value, p.Format(measuredHigh)))
		case l.Model.Formula != nil && low > 0 && value < measuredLow/reach:
			reasons = append(reasons, fmt.Sprintf("%s = %v is far below the smallest measured, %s", p.Name, value, p.Format(measuredLow)))
		}
	}
	if len(reasons) == 0 && l.Model.Formula != nil {
		if constraint, broken := l.Space.Broken(arguments); broken {
			return fmt.Sprintf("it breaks the constraint %q", l.Space.Constraints[constraint])
		}
	}
	return strings.Join(reasons, "; ")
}

// A Learned is the result of a run that learns.
type Learned struct {
	Run     string         `json:"run"`
	Verdict events.Outcome `json:"verdict"`
	Reason  string         `json:"reason,omitempty"`
	Subject events.Subject `json:"subject"`
	Choose  string         `json:"choose,omitempty"`
	// Wins counts, for each variant, the measured workloads on which it was best.
	Wins map[string]int `json:"wins,omitempty"`
	// Quality is on Tested random cases, of a fit to Trained others. If Refitted,
	// the heuristic has since been fitted to both.
	Quality   map[string]events.Interval `json:"quality"`
	Trained   int                        `json:"trained"`
	Tested    int                        `json:"tested"`
	Refitted  bool                       `json:"refitted"`
	TargetMet *bool                      `json:"target_met,omitempty"`
	// Counters are those that a suite's model needs of a new program.
	Counters []string `json:"counters,omitempty"`

	Evaluations int                      `json:"evaluations"`
	Builds      int                      `json:"builds"`
	Samples     int                      `json:"samples"`
	Failures    map[events.Status]int    `json:"failures"`
	Examples    map[events.Status]string `json:"failure_examples,omitempty"`

	Strategy string `json:"strategy"`
	Seed     uint64 `json:"seed"`
	Oracle   string `json:"oracle,omitempty"`
	// Seconds are simulated if there is an oracle.
	Seconds float64 `json:"seconds"`
}

// Result returns the result so far.
func (l *Lesson) Result() Learned {
	study := l.Experiment.Study
	result := Learned{
		Run: l.Run, Verdict: Unconfirmed, Subject: study.Subject(), Choose: study.Choose, Quality: map[string]events.Interval{},
		Evaluations: len(l.Cases), Builds: l.Builds, Samples: l.Samples, Failures: l.Failures, Examples: l.examples,
		Strategy: l.Settings.Strategy, Seed: l.Settings.Seed, Oracle: l.Settings.Learning.Oracle, Seconds: l.Active,
	}
	if l.Finished != nil {
		result.Verdict, result.Reason = l.Finished.Outcome, l.Finished.Reason
	}
	if !l.Model.Learned() {
		return result
	}
	result.Trained, result.Tested, result.Refitted = l.Model.Trained, l.Model.Tested, l.Model.Refitted
	for _, m := range l.Model.Quality {
		result.Quality[m.Name] = events.Interval{Estimate: m.Value, Low: m.Low, High: m.High}
	}
	if target := l.Settings.Learning.Target; target != nil {
		_, met := target.Judge(l.Model.Quality, l.Model.Tested)
		result.TargetMet = &met
	}
	if l.Model.Ranker != nil {
		for _, counter := range l.Model.Ranker.Needs() {
			result.Counters = append(result.Counters, study.Suite.Counters[counter])
		}
	}
	if study.Subject() == events.Choice {
		chosen := &l.Experiment.Space.Params[l.Experiment.Chosen()]
		result.Wins = map[string]int{}
		for _, c := range l.Cases {
			if c.Succeeded() {
				result.Wins[chosen.Format(chosen.At(c.Label.Best))]++
			}
		}
	}
	return result
}
