// Package report shows a run, or a comparison of strategies, as one HTML page
// that needs no network.
//
// A page opens with the answer in the words of package wording, and the sections
// after it show the evidence. Each keeps what it needs as the events go by, and
// thins what it draws, so a page stays small however long the run.
package report

import (
	"math"
	"time"

	"hone/events"
	"hone/replay"
	"hone/replay/unrolling"
	"hone/replay/wording"
)

// A Run folds a run's events into its page. The zero value is ready to use.
type Run struct {
	// ledger belongs to the one of the next three that the job calls for.
	ledger  *events.Ledger
	summary *replay.Summary
	lesson  *replay.Lesson
	survey  *unrolling.Survey
	// book is that one's Fold.
	book  func(events.Event) error
	began time.Time

	progress progress
	passes   passes
	spending spending
	failures failures
	hosts    hosts
	models   models
	counters counters
}

// Read folds a run.
func Read(source replay.Source) (*Run, error) {
	run := &Run{}
	return run, source(run.Fold)
}

// Fold absorbs the next event.
func (r *Run) Fold(e events.Event) error {
	if r.ledger == nil {
		r.open(e)
	}
	if err := r.book(e); err != nil {
		return err
	}
	if r.summary != nil {
		r.progress.fold(r.summary, e.Body)
		r.passes.fold(r.ledger)
	}
	r.spending.fold(r.ledger, e.Body)
	r.failures.fold(r.ledger, e.Body)
	r.hosts.fold(r.ledger, e.Body)
	r.models.fold(r.ledger, e.Body)
	r.counters.fold(e.Body)
	return nil
}

func (r *Run) open(first events.Event) {
	r.began = time.Unix(0, first.Time).UTC()
	switch started, opens := first.Body.(*events.Started); {
	case opens && started.Settings.Job == events.JobLearn:
		r.lesson = &replay.Lesson{}
		r.ledger, r.book = &r.lesson.Ledger, r.lesson.Fold
	case opens && started.Settings.Job == events.JobLoops:
		r.survey = &unrolling.Survey{}
		r.ledger, r.book = &r.survey.Ledger, r.survey.Fold
	default:
		r.summary = &replay.Summary{}
		r.ledger, r.book = &r.summary.Ledger, r.summary.Fold
	}
}

// Page returns the report of the run so far.
func (r *Run) Page() *Page {
	if r.ledger == nil {
		p := &Page{Title: "hone", Tone: Open}
		p.Answer.Say("The run has no events yet.")
		return p
	}
	ledger := r.ledger
	p := &Page{Title: "hone " + string(ledger.Settings.Job) + " " + ledger.Run, Tone: Good}
	switch {
	case r.lesson != nil:
		r.addLesson(p)
	case r.survey != nil:
		addSurvey(p, r.survey)
	case ledger.Settings.Job == events.JobSuggest:
		r.addAdvice(p)
	default:
		r.addResult(p)
	}
	p.add(r.spending.section(ledger), r.failures.section(ledger), r.hosts.section(ledger), r.setup())
	if ledger.Finished == nil {
		p.Tone, p.State = Open, "unfinished"
	} else if ledger.Finished.Outcome == events.Failed {
		p.Tone, p.Answer = Bad, wording.Failure(ledger.Finished.Reason)
	}
	return p
}

func (r *Run) addResult(p *Page) {
	result := r.summary.Result()
	p.Account = wording.Result(&result)
	if _, other := wording.OtherGain(&result); result.Verdict == events.Tie && other == nil {
		p.Tone = Plain
	}
	if result.Best != nil {
		p.add(frontSection(r.summary, &result), r.progress.section(r.summary, &result), r.passes.section(r.ledger, &result),
			parametersSection(r.ledger, trialObservations(r.ledger), result.Contributions))
	}
}

func (r *Run) addLesson(p *Page) {
	p.Account = wording.Lesson(r.lesson, r.ledger.Run)
	if met := r.lesson.Result().TargetMet; met != nil && !*met || !r.lesson.Model.Learned() {
		p.Tone = Plain
	}
	p.add(mapSection(r.lesson), r.models.curves(r.lesson), r.models.predictions(r.lesson),
		parametersSection(r.ledger, caseObservations(r.lesson), nil))
	var needed []int
	if model := r.lesson.Model; model.Learned() && model.Ranker != nil {
		needed = model.Ranker.Needs()
	}
	p.add(r.counters.section(r.ledger.Experiment.Study.Suite, needed, false))
}

func (r *Run) addAdvice(p *Page) {
	if advice := replay.AdviceOf(r.ledger, &r.counters.profile, replay.DefaultSuggestions); advice != nil {
		p.Account = wording.Advice(advice)
	} else {
		p.Answer.Say("No suggestion yet: the program's counters are still to be read.")
	}
	adviser := r.ledger.Settings.Learning.Adviser
	p.Tone = Plain
	p.add(r.counters.section(&adviser.Suite, adviser.Ranker.Needs(), true))
}

// gain turns a loss and that of its reference into a ratio. Above 1 is better.
func gain(reference, loss float64) float64 { return math.Exp(reference - loss) }

// valueOf turns a loss back into a value of the first objective.
func valueOf(run *events.RunStep, loss float64) float64 {
	if run.Maximize {
		return math.Exp(-loss)
	}
	return math.Exp(loss)
}

// gainLabel names such a ratio.
func gainLabel(objective events.Objective) string {
	switch objective.Unit() {
	case "s":
		return "speed-up"
	case "":
		return "gain"
	}
	return "gain in " + wording.Objective(objective)
}

// valueLabel names an objective with its unit.
func valueLabel(objective events.Objective) string {
	if unit := objective.Unit(); unit != "" {
		return wording.Objective(objective) + " (" + unit + ")"
	}
	return wording.Objective(objective)
}
