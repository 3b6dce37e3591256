package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"hone/events/honefile"
	"hone/examples"
	"hone/runner/shell"
	"hone/stages/scaffold"
)

func (a *app) initCommand() *cobra.Command {
	var example string
	command := &cobra.Command{
		Use:   "init [DIR | FILE...]",
		Short: "Write an experiment for source files or a make or CMake project, or else a starter or an example",
		RunE: func(command *cobra.Command, args []string) error {
			if example != "" && len(args) > 1 {
				return badUsage("--example takes one folder")
			} else if example != "" {
				return a.writeExample(firstOrHere(args), example)
			}
			if len(args) == 0 {
				args = []string{"."}
			}
			return a.writeDraft(command.Context(), args)
		},
	}
	command.Flags().StringVar(&example, "example", "", "one of "+strings.Join(examples.Names, ", ")+", or "+examples.Starter+" for a file to fill in")
	return command
}

// writeDraft writes an experiment for the program at paths, or the starter if there is none.
func (a *app) writeDraft(ctx context.Context, paths []string) error {
	project, err := scaffold.Locate(paths)
	if err != nil {
		return badInput{err}
	}
	path := filepath.Join(project.Dir, honefile.Name)
	if err := refuseExisting(path); err != nil {
		return err
	}
	draft, err := project.Draft(ctx, func() { a.sayf("Trying a build and a run in a temporary copy.") })
	if errors.Is(err, scaffold.ErrNoProgram) {
		return a.writeExample(project.Dir, examples.Starter)
	} else if err != nil {
		return badInput{fmt.Errorf("%w\nFor a file to fill in yourself, run: hone init --example %s %s", err, examples.Starter, shell.Quote(project.Dir))}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(draft.TOML())
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	if len(draft.Others) > 0 {
		a.sayf("Chose %s. To time another (%s), put it in its place in both commands and in outputs.", draft.Program(), strings.Join(draft.Others, ", "))
	}
	if draft.Brief {
		a.sayf("The program ends almost at once. If it takes arguments or input, add them to the command under [run].")
	}
	if draft.Missing != "" {
		a.sayf("Wrote %s, but %s Then run: hone tune %s", path, draft.Missing, shell.Quote(project.Dir))
	} else {
		a.sayf("Wrote %s. Run it with: hone tune %s", path, shell.Quote(project.Dir))
	}
	return nil
}

var learnTable = regexp.MustCompile(`(?m)^\[learn[].]`)

func (a *app) writeExample(dir, name string) error {
	files, err := examples.Open(name)
	if err != nil {
		return badInput{err}
	}
	experiment, err := fs.ReadFile(files, honefile.Name)
	if err != nil {
		return err
	}
	if err := refuseToOverwrite(dir, files); err != nil {
		return err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	switch {
	case name == examples.Starter:
		a.sayf("Wrote %s. Put in your own commands and parameters, then run: hone tune %s", filepath.Join(dir, honefile.Name), shell.Quote(dir))
	case learnTable.Match(experiment):
		a.sayf("Wrote the %s example. Run it with: hone learn %s", name, shell.Quote(dir))
	default:
		a.sayf("Wrote the %s example. Run it with: hone tune %s", name, shell.Quote(dir))
	}
	return nil
}

func refuseToOverwrite(dir string, files fs.FS) error {
	entries, err := fs.ReadDir(files, ".")
	for _, entry := range entries {
		if err := refuseExisting(filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return err
}

func refuseExisting(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return badUsage("%s exists already; remove it, or choose another folder", path)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return badInput{err}
	}
	return nil
}
