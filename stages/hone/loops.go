package main

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/spf13/cobra"

	"hone/compiler/loops/shim"
	"hone/runner/profile"
)

func (a *app) loopsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "loops",
		Short: "List innermost loops, measure what unrolling gains, and advise",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.listLoopsCommand(), a.measureLoopsCommand(), a.evaluateLoopsCommand(), a.adviseLoopsCommand(),
		wrapperCommand("build", 1, func(command *cobra.Command, args []string) error { return shim.Build(command.Context(), args[0]) }),
		wrapperCommand("compile", 1, func(command *cobra.Command, args []string) error {
			return shim.Compile(command.Context(), args[0], args[1:])
		}),
		wrapperCommand("sample", 2, func(_ *cobra.Command, args []string) error {
			program := exec.Command(args[1], args[2:]...)
			program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
			sampled, err := profile.Record(program)
			if err != nil {
				return err
			}
			return sampled.Save(args[0])
		}))
	return command
}

// wrapperCommand returns one that the stages put around a build, a compiler or a
// program. It fails with the status of what it ran, as a shell would.
func wrapperCommand(name string, arguments int, run func(*cobra.Command, []string) error) *cobra.Command {
	return &cobra.Command{
		Use: name, Hidden: true, Args: cobra.MinimumNArgs(arguments),
		RunE: func(command *cobra.Command, args []string) error {
			err := run(command, args)
			if failed := (*exec.ExitError)(nil); errors.As(err, &failed) {
				if status, _ := failed.Sys().(syscall.WaitStatus); status.Signaled() {
					command.PrintErrln(failed)
					os.Exit(128 + int(status.Signal()))
				}
				os.Exit(failed.ExitCode())
			}
			return err
		},
	}
}
