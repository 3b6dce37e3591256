package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"hone/replay/unrolling"
	"hone/stages/project"
)

func (a *app) evaluateLoopsCommand() *cobra.Command {
	var learners []string
	var factor int
	var seed uint64
	var asJSON bool
	command := &cobra.Command{
		Use:   "evaluate [RUN...]",
		Short: "Score learners on whether unrolling helps",
		Long: "Score learners on the gains that runs of `hone loops measure` found, each of one benchmark; without any, on those that come with hone.\n" +
			"A file NAME.json may hold what such runs printed with --json." + runHelp,
		RunE: func(command *cobra.Command, args []string) error {
			for _, name := range learners {
				if err := checkChoice("learner", name, unrolling.Learners); err != nil {
					return err
				}
			}
			if factor < 2 {
				return badUsage("--factor must be above 1, not %d", factor)
			}
			corpus, err := readCorpus(command.Context(), args)
			if err != nil {
				return err
			}
			evaluation, err := corpus.Evaluate(command.Context(), learners, factor, seed)
			if err != nil {
				return badInput{err}
			} else if asJSON {
				return printJSON(a.stdout, evaluation)
			}
			return evaluationPage(evaluation).print(a.stdout)
		},
	}
	command.Flags().StringSliceVar(&learners, "learner", nil, "the learners to score, of "+strings.Join(unrolling.Learners, ", ")+" (default: all)")
	command.Flags().IntVar(&factor, "factor", 8, "the unroll factor whose gain they predict")
	command.Flags().Uint64Var(&seed, "seed", 0, "seed of the learners' random choices")
	command.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return command
}

// readCorpus returns the gains of the named runs, or without any those that come with hone.
func readCorpus(ctx context.Context, names []string) (corpus unrolling.Corpus, err error) {
	if len(names) == 0 {
		return unrolling.Recorded()
	}
	for _, name := range names {
		if err := addGains(ctx, &corpus, name); err != nil {
			return nil, badInput{fmt.Errorf("%s: %w", name, err)}
		}
	}
	return corpus, nil
}

func addGains(ctx context.Context, corpus *unrolling.Corpus, name string) error {
	if !strings.EqualFold(filepath.Ext(name), ".json") {
		run, err := project.Locate(name)
		if err != nil {
			return err
		}
		return corpus.AddRun(interruptible(ctx, run))
	}
	file, err := os.Open(name)
	if err != nil {
		return errors.Unwrap(err)
	}
	return errors.Join(corpus.AddJSON(transform.NewReader(file, unicode.BOMOverride(transform.Nop))), file.Close())
}

func evaluationPage(e *unrolling.Evaluation) *page {
	p := &page{}
	percent := func(share *float64) string {
		if share == nil {
			return "-"
		}
		return fmt.Sprintf("%.1f%%", 100**share)
	}
	p.linef("Does unrolling by %d help? %s of %s in %s.", e.Factor, counted(e.Cases, "case"), counted(e.Loops, "loop"), counted(e.Benchmarks, "benchmark"))
	p.linef("Significant and over 2%%: %d that gain and %d that lose, of %s. Only those count in the balanced accuracy.", e.Gains, e.Losses, counted(e.ClearLoops, "loop"))
	for _, protocol := range e.Protocols {
		if p.linef("\n%s (%s): %s", strings.ToUpper(protocol.Name[:1])+protocol.Name[1:], protocol.Note, counted(protocol.Splits, "split")); protocol.Splits == 0 {
			continue
		}
		p.linef("LEARNER\tALL CASES\tCONFIDENT\tTHEIR SHARE\tBALANCED\tON GAINS\tON LOSSES")
		for _, s := range protocol.Scores {
			share := &s.ConfidentShare
			if s.Confident == nil {
				share = nil
			}
			p.linef("%s\t%s\t%s\t%s\t%s\t%s\t%s", s.Learner, percent(&s.Accuracy), percent(s.Confident), percent(share), percent(s.Balanced), percent(s.OnGains), percent(s.OnLosses))
		}
	}
	if s := e.Savings; s != nil {
		p.linef("\nOn a benchmark that is left out, advice saves %s of the hot loops' time against always unrolling by %d, %s against never unrolling, and %s against the code as written.",
			percent(&s.Always), e.Factor, percent(&s.Never), percent(&s.Written))
		p.linef("It changes %d of %s. Its confidences expect %.0f of those to gain, and %d did.", s.Changed, counted(s.Loops, "loop"), s.Expected, s.Helped)
	}
	return p
}
