// Command hone finds the fastest way to build and run a program.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"hone/events/archive"
	"hone/events/honefile"
	"hone/stages/project"
)

// Exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// An app is what all commands share. Results go to stdout, and all else to stderr.
type app struct {
	stdout, stderr io.Writer
	verbose        bool
}

// badInput marks an error as the fault of the arguments or of a file that they name.
type badInput struct{ error }

func (e badInput) Unwrap() error { return e.error }

func badUsage(format string, args ...any) error { return badInput{fmt.Errorf(format, args...)} }

// root returns the tree of all commands.
func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "hone",
		Short:         "Find the fastest way to build and run a program",
		Version:       describeVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("hone {{.Version}}\n")
	root.PersistentFlags().BoolVarP(&a.verbose, "verbose", "v", false, "log every event and the server's messages")
	root.AddCommand(a.commands()...)
	addCompletions(root)
	return root
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a := &app{stdout: stdout, stderr: stderr}
	root, understood := a.root(), false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
		understood = err == nil
		return err
	}
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		return exitInterrupted
	case !understood:
		a.sayf("hone: %v\nSee `%s --help`.", err, command.CommandPath())
		return exitBadInput
	}
	a.sayf("hone: %v", err)
	if fault := (archive.Fault{}); errors.As(err, &fault) && fault.Events > 0 {
		a.sayf("To keep the sound part as an unfinished run: head -c %d FILE > NAME.partial", fault.Bytes)
	}
	if errors.As(err, &badInput{}) || errors.As(err, new(*honefile.Error)) || errors.Is(err, project.ErrNoRun) {
		return exitBadInput
	}
	return exitFailed
}

// sayf writes a line for the user to stderr.
func (a *app) sayf(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, printable(fmt.Sprintf(format, args...))) // there is nowhere else to complain
}

func (a *app) logger() *zap.Logger {
	level := zap.WarnLevel
	if a.verbose {
		level = zap.DebugLevel
	}
	encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
	return zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(a.stderr)), level))
}

// firstOrHere returns the optional first argument, which defaults to this folder.
func firstOrHere(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}
