package statistician

import (
	"math"
	"slices"

	"hone/events"
	"hone/modeler/choice"
)

// A Labeller is the statistician of a choice. It adds to each estimate which
// variant is fastest on the round's workload, and which need more samples.
type Labeller struct {
	*Statistician
	book events.Notebook
}

// NewLabeller returns a labeller that has folded nothing.
func NewLabeller() *Labeller { return &Labeller{Statistician: New()} }

// Fold implements events.Decider.
func (l *Labeller) Fold(e events.Event) error {
	if err := l.book.Fold(e); err != nil {
		return err
	}
	return l.Statistician.Fold(e)
}

// Decide implements events.Decider.
func (l *Labeller) Decide() events.Body {
	plain, decided := l.Statistician.Decide().(*events.Estimate)
	if !decided {
		return nil
	}
	estimate := *plain
	if round := l.book.Rounds[estimate.Round]; round.Phase == events.PhaseLearn || round.Phase == events.PhaseTest {
		estimate.Label = l.label(l.book.CaseOf(round.Passes[0]), round.Phase, estimate.Noise)
	}
	return &estimate
}

// label returns nil while a variant that may work has no sample, as after a
// round that lost its host.
func (l *Labeller) label(c *events.Case, phase events.Phase, noise float64) *events.Label {
	preferred := l.book.Experiment.Preferred()
	// Variants that build the same program are one, and the preferred stands for them.
	standIns := map[*events.Trial]int{c.Subject(preferred): preferred}
	losses := make([][]float64, len(c.Variants))
	for variant := range c.Variants {
		subject := c.Subject(variant)
		if other, twin := standIns[subject]; subject == nil || twin && other != variant {
			continue
		}
		standIns[subject] = variant
		runs := &l.book.Runs[subject.ID]
		if runs.Stopped.Failed() || subject.Status.Failed() {
			continue
		} else if len(runs.Values) == 0 && runs.Stopped != events.Cut {
			return nil
		}
		for _, value := range runs.Values {
			losses[variant] = append(losses[variant], l.book.LossOf(value))
		}
	}
	var verdict choice.Verdict
	if l.book.Settings.Strategy == events.StrategyModel || phase == events.PhaseTest {
		verdict = choice.Label(losses, preferred, noise)
	} else {
		verdict = choice.LabelPublished(losses, preferred)
	}
	label := &events.Label{Best: verdict.Best, Tie: verdict.Tie, Losses: slices.Repeat([]float64{math.Inf(1)}, len(losses))}
	for variant := range losses {
		if subject := c.Subject(variant); subject != nil && losses[standIns[subject]] != nil {
			label.Losses[variant] = verdict.Losses[standIns[subject]]
		}
	}
	spent := func(variant int) bool {
		return c.Subject(variant).Exhausted || l.book.Runs[c.Subject(variant).ID].Stopped != ""
	}
	if l.boundCuts(c, label) && len(verdict.Contenders) > 0 && !slices.ContainsFunc(verdict.Contenders, spent) {
		label.Contenders, label.More = verdict.Contenders, max(verdict.Rounds, 1)
	}
	return label
}

// boundCuts gives each variant that was cut before its first result the loss
// that its wall time proves. If one was cut too early to show it slower, as at
// the end of the budget, the label has no winner and the result is false.
func (l *Labeller) boundCuts(c *events.Case, label *events.Label) bool {
	const clearlySlower = 2
	for variant, loss := range label.Losses {
		subject := c.Subject(variant)
		if label.Best < 0 || subject == nil || !math.IsInf(loss, 1) || l.book.Runs[subject.ID].Stopped != events.Cut {
			continue
		}
		ratio := l.book.Runs[subject.ID].MeanSeconds() / l.book.Runs[c.Subject(label.Best).ID].MeanSeconds()
		if label.Losses[variant] = label.Losses[label.Best] + math.Log(ratio); ratio < clearlySlower {
			label.Best = -1
		}
	}
	return label.Best >= 0
}
