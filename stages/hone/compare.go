package main

import (
	"context"
	"errors"
	"io"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/modeler"
	"hone/replay"
	"hone/replay/oracle"
	"hone/replay/report"
)

// defaultEvaluations ends a simulation that has no target to stop at.
const defaultEvaluations = 200

// columnFlags describe the columns of other people's tables.
type columnFlags struct{ oracle.Columns }

func (f *columnFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.Samples, "value", nil, "a table's sample `COLUMN`, or a pattern such as 'Run*' (repeatable)")
	flags.StringVar(&f.Build, "build-column", "", "a table's `COLUMN` of build times")
	flags.StringArrayVar(&f.Ignore, "ignore-column", nil, "a table's `COLUMN` that is no parameter (repeatable)")
	flags.StringVar(&f.Unit, "unit", "", "unit of a table's samples: s, ms, us or ns (default: its header's, else s)")
}

func (f *columnFlags) open(name string) (*replay.Recording, error) {
	recording, err := replay.OpenRecording(name, f.Columns)
	if err != nil {
		return nil, badInput{err}
	}
	return recording, nil
}

type compareFlags struct {
	replay.Comparison
	columns              columnFlags
	samples, trace, from string
	percent              float64
	json                 bool
	study                studyFlags
	learn                bool
	budget               time.Duration
	// page is the file that report names, or nil.
	report string
	page   io.Writer
}

func (a *app) compareCommand() *cobra.Command {
	var f compareFlags
	command := &cobra.Command{
		Use:   "compare ORACLE...",
		Short: "Simulate strategies on recorded oracles",
		Long:  "Simulate strategies on recorded oracles over many seeds, and report the measurement cost of coming close to the optimum;\nor with --learn or --choose, or for a suite, the cost of learning.\nAn ORACLE is a run, a Kernel Tuner cache, a T4 file or a CSV table, plain or gzipped.",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, names []string) error {
			if err := f.check(command); err != nil {
				return err
			}
			// A bad file is refused before any time goes into the others.
			recordings, learns, err := f.open(command, names)
			if err != nil {
				return err
			}
			return writeIfNamed(f.report, func(page io.Writer) error {
				if f.page = page; learns {
					return a.compareLearners(command, &f, recordings)
				}
				return writeIfNamed(f.trace, func(trace io.Writer) error {
					f.Trace = trace
					return a.compare(command.Context(), &f, recordings)
				})
			})
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.Strategies, "strategy", events.Strategies[:1], "model, random or exhaustive, or with --learn or --choose those of hone learn (repeatable)")
	flags.IntVar(&f.Seeds, "seeds", 31, "simulations of each strategy on each oracle")
	flags.Uint64Var(&f.FirstSeed, "seed", 0, "the first seed")
	flags.IntVar(&f.Evaluations, "evaluations", 0, "the most distinct configurations to try (default: 200, or all with --within)")
	flags.Float64Var(&f.percent, "within", 5, "the target, in `PERCENT` from the optimum; when given, a simulation ends once it stays there")
	flags.StringVar(&f.samples, "samples", "adaptive", "adaptive: pay for the samples taken; all: pay for all that were recorded")
	flags.IntVar(&f.Workers, "workers", 1, "simulated hosts")
	flags.StringVar(&f.from, "from", "", "take hints from another `ORACLE`")
	flags.StringVar(&f.trace, "trace", "", "write a line of JSON for each query to `FILE`")
	flags.StringVar(&f.report, "report", "", "also write the results as an HTML page to `FILE`")
	flags.BoolVar(&f.json, "json", false, "print the results as JSON")
	flags.BoolVar(&f.learn, "learn", false, "compare how well strategies learn run time, by their learning curves")
	flags.DurationVar(&f.budget, "budget", 0, "simulated time for learning")
	f.study.register(command)
	f.columns.register(command)
	return command
}

func (f *compareFlags) check(command *cobra.Command) error {
	if err := requirePositive(command, "seeds", "evaluations", "workers", "budget"); err != nil {
		return err
	}
	if f.report != "" && filepath.Clean(f.report) == filepath.Clean(f.trace) {
		return badUsage("--report and --trace name the same file")
	}
	if f.samples != "all" && f.samples != "adaptive" {
		return badUsage("--samples takes all or adaptive, not %q", f.samples)
	}
	if !(f.percent >= 0) || math.IsInf(f.percent, 1) {
		return badUsage("--within takes a percentage of 0 or more, not %v", f.percent)
	}
	f.AllSamples, f.Within, f.Stop = f.samples == "all", f.percent/100, command.Flags().Changed("within")
	if f.Evaluations == 0 && !f.Stop && f.budget == 0 {
		f.Evaluations = defaultEvaluations
	}
	var err error
	if f.from != "" {
		f.From, err = f.columns.open(f.from)
	}
	return err
}

// open reads the oracles, and reports whether they are to be learned rather than searched.
func (f *compareFlags) open(command *cobra.Command, names []string) ([]*replay.Recording, bool, error) {
	recordings, learns := make([]*replay.Recording, len(names)), f.learn
	for i, name := range names {
		var err error
		if recordings[i], err = f.study.open(&f.columns, name); err != nil {
			return nil, false, err
		}
		learns = learns || f.study.choose != "" || recordings[i].Subject() == events.Speedups
	}
	misplaced, advice := []string{"budget", "prefer", "particles", "leaves", "score", "observations"}, "add --learn"
	if learns {
		misplaced, advice = []string{"within", "samples", "from", "trace"}, "it is for searches"
	}
	if at := slices.IndexFunc(misplaced, command.Flags().Changed); at >= 0 {
		return nil, false, badUsage("--%s does not apply to this comparison; %s", misplaced[at], advice)
	}
	for _, recording := range recordings {
		known := events.Strategies
		if learns {
			known = modeler.Strategies(recording.Subject())
		}
		for _, strategy := range f.Strategies {
			if err := checkChoice("strategy", strategy, known); err != nil {
				return nil, false, err
			}
		}
	}
	return recordings, learns, nil
}

func (a *app) compare(ctx context.Context, f *compareFlags, recordings []*replay.Recording) error {
	var scores []replay.Score
	for _, recording := range recordings {
		a.sayf("%s: %s, %s", recording.Name, counted(len(recording.Points), "point"), counted(len(recording.Params), "parameter"))
		some, err := f.Run(ctx, recording)
		if err != nil {
			return err
		}
		scores = append(scores, some...)
	}
	return a.printComparison(f, report.Searches(&f.Comparison, scores), map[string]any{
		"within_percent": f.percent, "samples": f.samples, "evaluations": f.Evaluations, "workers": f.Workers, "results": scores,
	})
}

func (a *app) printComparison(f *compareFlags, page *report.Page, result any) (err error) {
	if f.page != nil {
		err = writePage(f.page, page)
	}
	if f.json {
		return errors.Join(err, printJSON(a.stdout, result))
	}
	return errors.Join(err, accountPage(page.Account).print(a.stdout))
}

// writeIfNamed passes nil to write if there is no path.
func writeIfNamed(path string, write func(io.Writer) error) error {
	if path == "" {
		return write(nil)
	}
	return writeFile(path, write)
}
