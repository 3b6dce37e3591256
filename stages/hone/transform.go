package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"hone/compiler/csource"
	"hone/compiler/transform"
)

func (a *app) transformCommand() *cobra.Command {
	var output string
	var preprocessor preprocessorFlags
	command := &cobra.Command{
		Use:   "transform IN.c [-o OUT.c] [-- COMPILER OPTIONS]",
		Short: "Apply the loop transformations that #pragma hone lines ask for",
		Long: `Apply the loop transformations that lines such as this one ask for:

  #pragma hone order(ORDER) tile(i: T_I, j: 64) regtile(i: RT_I) unroll(k: U_K)

A factor is a number or an environment variable, and 1 changes nothing. The
clauses are tile, tile2, regtile, jam, unroll, order and assume. The file is
preprocessed by $CC, or cc, so give the -I and -D options that the build has.`,
		Args: func(command *cobra.Command, args []string) error {
			return cobra.ExactArgs(1)(command, beforeDash(command, args))
		},
		RunE: func(command *cobra.Command, args []string) error {
			input := args[0]
			if err := clearOutput(input, output); err != nil {
				return err
			}
			text, err := os.ReadFile(input)
			if err != nil {
				return badInput{err}
			}
			options := transform.Options{Compiler: compilerCommand("CC", "cc", preprocessor.options(args[1:])), Lookup: os.LookupEnv}
			result, pragmas, err := transform.Source(command.Context(), input, string(text), options)
			if errors.As(err, new(*csource.Error)) {
				return badInput{err}
			} else if err != nil {
				return err
			}
			if pragmas == 0 {
				a.sayf("hone: %s has no #pragma hone line, so it is copied as it is", input)
			}
			if output == "" {
				_, err = io.WriteString(a.stdout, result)
				return err
			}
			return writeWhole(output, result)
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the file to write (default: standard output)")
	preprocessor.register(command)
	return command
}

// clearOutput removes an earlier result, so that a failure leaves none for a build to pick up.
func clearOutput(input, output string) error {
	old, err := os.Stat(output)
	if err != nil || !old.Mode().IsRegular() {
		return nil //nolint:nilerr // there is nothing stale, and writing will report any fault
	}
	source, err := os.Stat(input)
	if err != nil {
		return badInput{err} // with the names swapped by mistake, the output may be the only source
	} else if os.SameFile(source, old) {
		return badUsage("%s is both the input and the output", output)
	}
	return os.Remove(output)
}

// writeWhole makes a file appear complete or not at all.
func writeWhole(path, text string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, []byte(text), 0o666) // a device or a pipe must not be replaced
	}
	partial := fmt.Sprintf("%s.%d.partial", path, os.Getpid())
	err := os.WriteFile(partial, []byte(text), 0o666)
	if err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial) // it may never have been made
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}
