package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// An Answer is what a tool printed, and whether it succeeded.
type Answer struct {
	Stdout, Stderr string
	OK             bool
}

// Ask puts a short question to a tool such as a compiler, in the C locale. It is
// for what is neither timed nor the user's command, and so needs no launcher.
// An error means that the tool gave no verdict.
func Ask(ctx context.Context, stdin string, args ...string) (Answer, error) {
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Stdin, command.Stdout, command.Stderr, command.Env = strings.NewReader(stdin), &stdout, &stderr, append(os.Environ(), "LC_ALL=C")
	err := command.Run()
	if exit := (*exec.ExitError)(nil); err != nil && (!errors.As(err, &exit) || !exit.Exited()) {
		return Answer{}, fmt.Errorf("run %s: %w", args[0], errors.Join(ctx.Err(), err))
	}
	return Answer{stdout.String(), stderr.String(), err == nil}, nil
}
