package main

import (
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

// preprocessorFlags are those of the commands that read source files as a compiler would.
type preprocessorFlags struct{ includes, defines []string }

func (f *preprocessorFlags) register(command *cobra.Command) {
	command.Flags().StringArrayVarP(&f.includes, "include", "I", nil, "a folder of headers, as for the compiler")
	command.Flags().StringArrayVarP(&f.defines, "define", "D", nil, "a macro, as for the compiler")
}

// options returns the compiler's options, which end with those given after --.
func (f *preprocessorFlags) options(others []string) []string {
	var options []string
	for _, folder := range f.includes {
		options = append(options, "-I", folder)
	}
	for _, macro := range f.defines {
		options = append(options, "-D", macro)
	}
	return append(options, others...)
}

// compilerCommand returns the compiler that a variable names, with options.
func compilerCommand(variable, usual string, options []string) []string {
	return append(strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv(variable)), usual)), options...)
}

func beforeDash(command *cobra.Command, args []string) []string {
	if dash := command.ArgsLenAtDash(); dash >= 0 {
		return args[:dash]
	}
	return args
}
