package replay

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"hone/events"
	"hone/events/space"
	"hone/runner/shell"
)

// Adviser returns a suite's model in the form that another project takes it.
func (l *Lesson) Adviser() *events.Adviser {
	params, study := l.Experiment.Space.Params, l.Experiment.Study
	return &events.Adviser{Run: l.Run, Suite: *study.Suite, Params: params[:len(params)-study.Inputs], Ranker: *l.Model.Ranker}
}

// DefaultSuggestions is also how many `tune --from` begins with.
const DefaultSuggestions = 5

// Advice is a suite's settings, ranked for one program.
type Advice struct {
	Run   string `json:"run"`
	Suite string `json:"suite"`
	// Counters holds those that were read, over the instruction count. One that
	// is unsupported here is null.
	Counters    map[string]Figure `json:"counters"`
	Seconds     float64           `json:"seconds"`
	Suggestions []Suggestion      `json:"suggestions"`

	params []space.Param
}

// A Suggestion is a setting with the speed-up that the model expects of it.
type Suggestion struct {
	Params  map[string]any `json:"params"`
	Speedup float64        `json:"predicted_speedup"`
	// Text spells the setting as assignments.
	Text string `json:"-"`

	setting space.Config
}

// ReadAdvice ranks up to count settings by the counters that a run has read. It
// returns nil if the run is no finished suggestion.
func ReadAdvice(source Source, count int) (*Advice, error) {
	var ledger events.Ledger
	var profile events.Profile
	err := source(func(e events.Event) error {
		if sample, isSample := e.Body.(*events.Sample); isSample && sample.Reading != nil {
			profile.Add(sample.Reading)
		}
		return ledger.Fold(e)
	})
	if err != nil {
		return nil, err
	}
	return AdviceOf(&ledger, &profile, count), nil
}

// AdviceOf is ReadAdvice for a run that is folded, with the counters that it has read.
func AdviceOf(ledger *events.Ledger, profile *events.Profile, count int) *Advice {
	if ledger.Finished == nil || ledger.Settings.Job != events.JobSuggest || ledger.Finished.Outcome != events.Done {
		return nil
	}
	adviser := ledger.Settings.Learning.Adviser
	advice := &Advice{Run: ledger.Run, Suite: adviser.Run, Counters: map[string]Figure{}, Seconds: ledger.Active, params: adviser.Params}
	rates := profile.Rates(adviser.Suite.Counters)
	for _, counter := range adviser.Ranker.Needs() {
		advice.Counters[adviser.Suite.Counters[counter]] = Figure(rates[counter])
	}
	for _, ranked := range adviser.Ranker.Rank(rates, count) {
		advice.Suggestions = append(advice.Suggestions, Suggestion{
			Params: space.Named(adviser.Params, ranked.X), Speedup: math.Exp(ranked.Gain), setting: ranked.X,
			Text: assignmentsText(space.Variables(adviser.Params, ranked.X)),
		})
	}
	return advice
}

func assignmentsText(variables []space.Variable) string {
	words := make([]string, len(variables))
	for i, v := range variables {
		words[i] = v.Name + "=" + shell.Quote(v.Text)
	}
	return strings.Join(words, " ")
}

// Hints translates the suggestions for another space, to be tried first and in
// order. A parameter matches by its name, and a flag by its text wherever it is
// listed. What the space lacks is left out.
func (a *Advice) Hints(target *space.Space) ([]events.Hint, error) {
	var hints []events.Hint
	for _, suggestion := range a.Suggestions {
		config := slices.Clone(target.Baseline())
		for i := range a.params {
			adopt(target.Params, config, &a.params[i], suggestion.setting[i])
		}
		repeated := func(hint events.Hint) bool { return slices.Equal(hint.Config, config) }
		if target.Admit(config) && !slices.Equal(config, target.Baseline()) && !slices.ContainsFunc(hints, repeated) {
			hints = append(hints, events.Hint{Config: config, Loss: -math.Log(suggestion.Speedup), First: true})
		}
	}
	if len(hints) == 0 {
		return nil, fmt.Errorf("the suggestions of run %s change no parameter or flag that this experiment has; give it those of the suite", a.Run)
	}
	return hints, nil
}

func adopt(params []space.Param, config space.Config, source *space.Param, value float64) {
	at := slices.IndexFunc(params, func(p space.Param) bool { return p.Name == source.Name })
	if text := source.Format(value); at < 0 && strings.HasPrefix(text, "-") {
		at = slices.IndexFunc(params, func(p space.Param) bool { return slices.Contains(p.Labels, text) })
	}
	if at < 0 {
		return
	}
	if adopted, known := params[at].Adopt(source, value); known {
		config[at] = adopted
	}
}
