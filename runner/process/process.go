// Package process runs and times commands, and leaves none of their
// descendants behind.
//
// Commands are started by a launcher: a second copy of this program that does
// nothing else. It adopts every orphan of its command, so it can end a whole
// tree, setsid children included, and it does so as soon as its pipe closes,
// which covers the death of this process by SIGKILL.
package process

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// MaxOutputBytes is how much a command may print before it is stopped.
const MaxOutputBytes = 4 << 30

// A Command is a program to run once.
type Command struct {
	// Args[0] is looked up in the PATH of Env, or relative to Dir.
	Args []string
	Env  []string
	Dir  string
	// Stdout and Stderr name files, which may be the same. Files need no
	// reader that would compete with the command while it is timed.
	Stdout, Stderr string
	// Limit is the wall time after which the command is ended; zero means never.
	Limit time.Duration
	// ExactPeak asks for PeakBytes, at the price of a less exact Wall.
	ExactPeak bool
}

// A Result says how a command ended and what it used.
type Result struct {
	// Failure is empty when the command exited with status 0.
	Failure  string
	TimedOut bool
	// Signalled says that another process seems to have told the command to end.
	Signalled bool
	Wall, CPU time.Duration
	// PeakBytes is the largest resident set of any one of its processes.
	PeakBytes int64
}

type reply struct {
	Result Result
	Errno  syscall.Errno
	Err    string
}

// A Launcher runs one command at a time. The zero value is ready to use.
type Launcher struct {
	child    *exec.Cmd
	pipe     io.Closer
	requests *gob.Encoder
	replies  *gob.Decoder
}

// Start starts the launcher ahead of its first command, if it is not running.
func (l *Launcher) Start() error {
	if l.child != nil {
		return nil
	}
	self, err := executable()
	if err != nil {
		return err
	}
	child := &exec.Cmd{Path: self, Args: []string{launcherName}, Env: []string{}, Dir: "/", Stderr: os.Stderr}
	// Its own session keeps terminal signals, and kills of our group, from it.
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	requests, inErr := child.StdinPipe()
	replies, outErr := child.StdoutPipe()
	if err := errors.Join(inErr, outErr, child.Start()); err != nil {
		return fmt.Errorf("start the launcher: %w", err)
	}
	*l = Launcher{child, requests, gob.NewEncoder(requests), gob.NewDecoder(replies)}
	return nil
}

// Run returns once the command and all its descendants are gone. A command
// that fails is a Result; an error means that it could not be tried.
func (l *Launcher) Run(ctx context.Context, command Command) (Result, error) {
	if err := errors.Join(ctx.Err(), l.Start()); err != nil {
		return Result{}, err
	}
	pipe := l.pipe
	defer context.AfterFunc(ctx, func() { _ = pipe.Close() })()
	var answer reply
	err := l.requests.Encode(command)
	if err == nil {
		err = l.replies.Decode(&answer)
	}
	if err != nil || answer.Result.Signalled {
		// A batch system or a shutdown signals every process at about the same
		// time. If ours is on its way, the command's death is no result.
		select {
		case <-ctx.Done():
		case <-time.After(250 * time.Millisecond):
		}
	}
	switch {
	case ctx.Err() != nil:
		l.Close()
		return Result{}, ctx.Err()
	case err != nil:
		l.Close()
		return Result{}, fmt.Errorf("the launcher died while it ran %s: %w", command.Args[0], err)
	case answer.Errno != 0:
		return Result{}, fmt.Errorf("%s: %w", answer.Err, answer.Errno)
	case answer.Err != "":
		return Result{}, errors.New(answer.Err)
	}
	return answer.Result, nil
}

// Close ends the launcher and waits for it. A later Run starts another.
func (l *Launcher) Close() {
	if l.child != nil {
		_ = l.pipe.Close()
		_ = l.child.Wait() // it has cleaned up, however it ended
		l.child = nil
	}
}
