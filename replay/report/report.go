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
	"hone/replay/wording"
)

// A Run folds a run's events into its page. The zero value is ready to use.
type Run struct {
	// ledger is the summary's, or in a run that learns the lesson's.
	ledger  *events.Ledger
	summary *replay.Summary
	lesson  *replay.Lesson
	began   time.Time

	progress progress
	passes   passes
	spending spending
	failures failures
	hosts    hosts
	models   models
	counters counters
}

// Fold absorbs the next event.
func (r *Run) Fold(e events.Event) (err error) {
	if r.ledger == nil {
		r.began = time.Unix(0, e.Time).UTC()
		if started, opens := e.Body.(*events.Started); opens && started.Settings.Job == events.JobLearn {
			r.lesson = &replay.Lesson{}
			r.ledger = &r.lesson.Ledger
		} else {
			r.summary = &replay.Summary{}
			r.ledger = &r.summary.Ledger
		}
	}
	if r.lesson != nil {
		err = r.lesson.Fold(e)
	} else {
		err = r.summary.Fold(e)
	}
	if err != nil {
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
	p.add(mapSection(r.lesson), r.models.curves(r.ledger), r.models.predictions(r.lesson),
		parametersSection(r.ledger, caseObservations(r.lesson), nil))
	if model := r.lesson.Model; model.Learned() && model.Ranker != nil {
		p.add(r.counters.section(r.ledger.Experiment.Study.Suite, model.Ranker.Needs(), false))
	} else {
		p.add(r.counters.section(r.ledger.Experiment.Study.Suite, nil, false))
	}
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

// gainLabel names such a ratio.
func gainLabel(objective events.Objective) string {
	if objective.Unit() == "s" {
		return "speed-up"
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
