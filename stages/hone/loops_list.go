package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hone/compiler/csource"
	"hone/compiler/loops"
	"hone/events"
)

// A listedLoop is a loop with what only a run, or its other features, can tell.
type listedLoop struct {
	events.Loop
	WorkingSet float64 `json:"working_set,omitempty"`
	Input      string  `json:"input,omitempty"`
	Threads    int     `json:"threads,omitempty"`
	Share      float64 `json:"share,omitempty"`
}

func (a *app) listLoopsCommand() *cobra.Command {
	var flags surveyFlags
	var preprocessor preprocessorFlags
	command := &cobra.Command{
		Use:   "list FILE... [-- COMPILER OPTIONS] | list DIR",
		Short: "List innermost loops and their features",
		Long: "List the innermost loops of C and Fortran files, which $CC or cc and $FC or gfortran read, so give the -I and -D options that the build has.\n" +
			"Given a project, build and run its experiment, and list the hot loops on each input, with their counted trips.",
		Args: func(command *cobra.Command, args []string) error {
			return cobra.MinimumNArgs(1)(command, beforeDash(command, args))
		},
		RunE: func(command *cobra.Command, args []string) (err error) {
			names := beforeDash(command, args)
			var listed []listedLoop
			if info, _ := os.Stat(names[0]); len(args) == 1 && info != nil && info.IsDir() {
				listed, err = a.hotLoops(command, &flags, names[0])
			} else {
				listed, err = a.loopsOf(command.Context(), names, preprocessor.options(args[len(names):]))
			}
			if err != nil && len(listed) == 0 {
				return err
			} else if flags.json {
				return errors.Join(printJSON(a.stdout, listed), err)
			}
			return errors.Join(loopTable(listed).print(a.stdout), err)
		},
	}
	preprocessor.register(command)
	flags.register(command)
	return command
}

// loopsOf lists the loops of the files that can be read, even if others cannot.
func (a *app) loopsOf(ctx context.Context, names, options []string) ([]listedLoop, error) {
	files, err := loops.ReadAll(ctx, names, loops.Compilers{C: compilerCommand("CC", "cc", options), Fortran: compilerCommand("FC", "gfortran", options)})
	if errors.As(err, new(*csource.Error)) || errors.Is(err, os.ErrNotExist) {
		err = badInput{err}
	}
	listed, source := []listedLoop{}, map[string]*loops.File{}
	for _, file := range slices.DeleteFunc(files, func(f *loops.File) bool { return f == nil }) {
		for _, site := range file.Sites {
			// Several files may include the same one.
			if source[site.Name()] = cmp.Or(source[site.Name()], file); source[site.Name()] != file {
				continue
			} else if site.Skipped != "" {
				a.sayf("hone: skipped the loop at %s, as %s", site.Name(), site.Skipped)
				continue
			}
			listed = append(listed, listedLoop{Loop: site.Loop, WorkingSet: site.WorkingSet()})
		}
	}
	return listed, err
}

func (a *app) hotLoops(command *cobra.Command, flags *surveyFlags, dir string) ([]listedLoop, error) {
	result, err := a.survey(command, flags, dir, nil)
	if err != nil {
		return nil, err
	}
	var listed []listedLoop
	for _, w := range result.Workloads {
		for _, c := range w.Cases {
			listed = append(listed, listedLoop{c.Loop, c.WorkingSet(), w.Input, w.Threads, c.Share})
		}
	}
	return listed, nil
}

func loopTable(listed []listedLoop) *page {
	p := &page{}
	if len(listed) == 0 {
		p.linef("There is no loop.")
	}
	for i, l := range listed {
		if i == 0 || l.Input != listed[i-1].Input {
			if l.Input != "" {
				p.verbatim(strings.Repeat("\n", min(i, 1)) + l.Input)
			}
			p.linef("LOOP\tDEPTH\tTRIPS\tSTATEMENTS\t+-\t*/\t**\tFLOATS\tLOADS\tSTORES\tSTRIDE\tNOTES")
		}
		trips := "?"
		if l.Trips > 0 {
			trips = figure(l.Trips)
		}
		p.linef("%s\t%d\t%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%s", oneLine(l.Name()), l.Depth, trips, l.Statements, l.FloatAdds, l.FloatMuls, l.FloatPows, l.FloatVars,
			l.Loads, l.Stores, l.MaxStride, loopNotes(l))
	}
	return p
}

func loopNotes(l listedLoop) string {
	var notes []string
	if l.Share > 0 {
		notes = append(notes, fmt.Sprintf("%.1f%% of the time", 100*l.Share))
	}
	for _, note := range []struct {
		count int
		word  string
	}{{l.Indirect, "indirect"}, {l.Reductions, "reduction"}, {l.Recurrences, "recurrence"}, {l.Branches, "branch"}, {l.Exits, "exit"}, {l.Calls + l.MathCalls, "call"}} {
		if note.count > 0 {
			notes = append(notes, note.word)
		}
	}
	if l.OpenMP {
		notes = append(notes, "OpenMP")
	}
	return strings.Join(notes, ", ")
}
