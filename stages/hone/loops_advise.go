package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hone/compiler/loops"
	"hone/events"
	"hone/replay/unrolling"
	"hone/replay/wording"
)

// A loopAdvice is all that `hone loops advise` finds.
type loopAdvice struct {
	Loops []unrolling.Recommendation `json:"loops"`
	Patch string                     `json:"patch"`
	// Verdict and Speedup are those of the confirmation, by the experiment's own objective.
	Verdict events.Outcome   `json:"verdict,omitempty"`
	Speedup *events.Interval `json:"speedup,omitempty"`
}

func (a *app) adviseLoopsCommand() *cobra.Command {
	var flags surveyFlags
	var from []string
	var confirm bool
	command := &cobra.Command{
		Use:   "advise [DIR]",
		Short: "Say which loops to unroll and how far, as a patch",
		Long: "Profile the experiment in DIR, count its hot loops and compile them with each factor, and predict from that which to unroll.\n" +
			"The patch goes to standard output, for `git apply` or `patch -p1` in DIR. No variant is timed, unless you add --confirm.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			dir := firstOrHere(args)
			corpus, err := readCorpus(command.Context(), from)
			if err != nil {
				return err
			}
			result, err := a.survey(command, &flags, dir, append([]int{1}, corpus.Factors()...))
			if err != nil {
				return err
			}
			advice := &loopAdvice{}
			if advice.Loops, err = corpus.Advise(result); err != nil {
				return badInput{err}
			} else if advice.Patch, err = patchFor(dir, advice.Loops); err != nil {
				return err
			}
			if confirm && advice.Patch != "" {
				if err := a.confirmAdvice(command, &flags, dir, advice); err != nil {
					return err
				}
			}
			if a.noteView(""); flags.json {
				return printJSON(a.stdout, advice)
			} else if err := adviceTable(advice).print(a.stderr); err != nil || advice.Verdict == events.Tie {
				return err
			} else if isTerminal(a.stdout) {
				advice.Patch = printable(advice.Patch)
			}
			_, err = fmt.Fprint(a.stdout, advice.Patch)
			return err
		},
	}
	flags.register(command)
	command.Flags().StringArrayVar(&from, "from", nil, "learn from this `RUN` of hone loops measure, or its JSON, in place of the gains that come with hone (repeatable)")
	command.Flags().BoolVar(&confirm, "confirm", false, "time the patched program against the baseline, and print the patch only if it is better")
	return command
}

func patchFor(dir string, advice []unrolling.Recommendation) (patch string, err error) {
	factors := map[string]map[int]int{}
	for _, r := range advice {
		if r.Factor == 0 {
			continue
		} else if factors[r.File] == nil {
			factors[r.File] = map[int]int{}
		}
		for _, line := range append([]int{r.Line}, r.Along...) {
			factors[r.File][line] = r.Factor
		}
	}
	for _, name := range slices.Sorted(maps.Keys(factors)) {
		text, err := loops.Patch(dir, name, factors[name])
		if err != nil {
			return "", fmt.Errorf("patch %s, which must be a source of the project and not one that its build writes: %w", name, err)
		}
		patch += string(text)
	}
	return patch, nil
}

// confirmAdvice is a tuning run whose only choice is the patch.
func (a *app) confirmAdvice(command *cobra.Command, flags *surveyFlags, dir string, advice *loopAdvice) error {
	if err := flags.prepare(command, dir, []string{events.VariantWritten, events.VariantAdvised}); err != nil {
		return err
	}
	order := &flags.order
	order.Settings = events.Settings{Job: events.JobTune, Strategy: events.StrategyExhaustive}
	for _, r := range advice.Loops {
		if plan := order.File.Experiment.Unrolling; r.Factor > 0 {
			plan.Advice = append(plan.Advice, events.Directive{Loop: r.Name(), Factor: r.Factor})
		}
	}
	_, summary, err := a.conduct(command.Context(), &flags.runFlags)
	if err != nil {
		return err
	}
	result := summary.Result()
	for status, example := range result.Examples {
		return fmt.Errorf("do not apply the advice: with it, the program has the status %s\n%s", status, example)
	}
	if advice.Verdict, advice.Speedup = result.Verdict, result.Speedup; result.Candidate != nil {
		advice.Speedup = &result.Candidate.Speedup
	} else if result.Verdict != events.Better {
		advice.Speedup = &events.Interval{Estimate: summary.ApparentSpeedup(summary.Trials[len(summary.Trials)-1])}
	}
	return nil
}

func adviceTable(advice *loopAdvice) *page {
	p := &page{}
	p.linef("LOOP\tTIME\tCONFIDENCE\tPREDICTED GAIN\tADVICE")
	options, files, saved := "", map[string]bool{}, 0.0
	for _, r := range advice.Loops {
		gain := ""
		if saved += r.Share * r.Gain; r.Factor > 0 {
			gain = fmt.Sprintf("%.0f%%", 100*r.Gain)
		}
		if r.Options != "" {
			options, files[r.File] = r.Options, true
		}
		p.linef("%s\t%.1f%%\t%.0f%%\t%s\t%s", oneLine(r.Name()), 100*r.Share, 100*r.Confidence, gain, r.Action())
	}
	if advice.Patch == "" {
		p.linef("\nNo change is predicted to pay, so there is no patch.")
		return p
	}
	if options != "" {
		p.verbatim("\ngcc ignores directives in OpenMP regions unless you add " + options + " for " + strings.Join(slices.Sorted(maps.Keys(files)), ", ") + ".")
	}
	switch p.linef("\nThe patch is predicted to save %.1f%% of the program's CPU time.", 100*saved); advice.Verdict {
	case events.Better:
		p.linef("Measured, it is better than the baseline: %s.", wording.Speedup(*advice.Speedup))
	case events.Tie:
		p.linef("Measured, it gave %s and was not shown to gain over 1%%, so it is not printed.", wording.Speedup(*advice.Speedup))
	default:
		p.linef("Nothing has checked that; --confirm does.")
	}
	return p
}
