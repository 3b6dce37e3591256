package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"hone/events"
	"hone/replay/report"
	"hone/runner/hostlock"
	"hone/stages/project"
)

func (a *app) reportCommand() *cobra.Command {
	var output string
	var serve bool
	var port uint16
	command := &cobra.Command{
		Use:   "report [RUN]",
		Short: "Write a run's answer and its evidence as one HTML page",
		Long: "Write a run's answer and its evidence as one HTML page that needs no network. The run need not have finished.\n" +
			"For a comparison of strategies, use `hone compare --report FILE`." + runHelp,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("port") && !serve {
				return badUsage("--port is for --serve")
			}
			run, err := project.Locate(firstOrHere(args))
			if err != nil {
				return err
			} else if serve {
				return a.serveReport(command.Context(), run, port)
			}
			return a.writeReport(command.Context(), run, output)
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "write to `FILE` (default: standard output, or if that is a terminal, a file beside the run's)")
	command.Flags().BoolVar(&serve, "serve", false, "serve the page on loopback, and update it while the run goes on")
	command.Flags().Uint16Var(&port, "port", 0, "the port to serve on (default: a free one)")
	command.MarkFlagsMutuallyExclusive("output", "serve")
	return command
}

func (a *app) writeReport(ctx context.Context, run project.Run, output string) error {
	write := func(w io.Writer) error {
		folded, err := report.Read(interruptible(ctx, run))
		if err != nil {
			return err
		}
		return writePage(w, folded.Page())
	}
	if a.noteView(output); output != "" {
		target, _ := os.Stat(output) // one that is missing is the same as no file
		if input, err := os.Stat(run.Path); err == nil && os.SameFile(input, target) {
			return badUsage("%s is the run itself; name another file with -o", output)
		}
		return writeFile(output, write)
	}
	if !isTerminal(a.stdout) {
		return write(a.stdout)
	}
	output = strings.TrimSuffix(run.Path, filepath.Ext(run.Path)) + ".html"
	err := writeFile(output, write)
	if err == nil {
		a.sayf("wrote %s", output)
	}
	return err
}

func writePage(w io.Writer, page *report.Page) error {
	buffered := bufio.NewWriter(w)
	return errors.Join(page.Write(buffered), buffered.Flush())
}

func (a *app) serveReport(ctx context.Context, run project.Run, port uint16) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(port))))
	if err != nil {
		return badUsage("%v; choose another --port, or leave it out", err)
	}
	a.sayf("serving run %s at http://%s/ until Ctrl-C", run.ID, listener.Addr())
	live := &report.Live{Lock: hostlock.For(hostlock.Host())}
	live.Follow = func(ctx context.Context, deliver func(events.Event) error) error {
		err := run.Follow(ctx, deliver)
		if errors.Is(err, project.ErrSuperseded) {
			a.sayf("%v", err)
			return nil // its page is still worth serving
		} else if err != nil && ctx.Err() == nil {
			return badInput{err}
		}
		return err
	}
	return live.Serve(ctx, listener)
}
