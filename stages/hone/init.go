package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hone/examples"
)

func (a *app) initCommand() *cobra.Command {
	var example string
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a starter experiment, or a built-in example, to DIR",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir, name := firstOrHere(args), examples.Starter
			if example != "" {
				if name = example; !slices.Contains(examples.Names, name) {
					return badUsage("unknown example %q; use one of %s", name, strings.Join(examples.Names, ", "))
				}
			}
			files, err := fs.Sub(examples.Files, name)
			if err != nil {
				return err
			}
			if err := refuseToOverwrite(dir, files); err != nil {
				return err
			}
			if err := os.CopyFS(dir, files); err != nil {
				return err
			}
			if example == "" {
				a.sayf("Wrote %s. Put in your own commands and parameters, then run: hone tune %s", filepath.Join(dir, "hone.toml"), dir)
			} else {
				a.sayf("Wrote the %s example. Run it with: hone tune %s", example, dir)
			}
			return nil
		},
	}
	command.Flags().StringVar(&example, "example", "", "one of "+strings.Join(examples.Names, ", "))
	return command
}

func refuseToOverwrite(dir string, files fs.FS) error {
	entries, err := fs.ReadDir(files, ".")
	for _, entry := range entries {
		if _, err := os.Lstat(filepath.Join(dir, entry.Name())); err == nil {
			return badUsage("%s exists already; remove it, or choose another folder", filepath.Join(dir, entry.Name()))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return badInput{err}
		}
	}
	return err
}
