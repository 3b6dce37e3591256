package process

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
)

const launcherName = "hone-launcher"

// Taking over in init lets any program that imports this package, a test
// binary too, serve as its own launcher.
func init() {
	if len(os.Args) == 1 && os.Args[0] == launcherName {
		serve()
	}
}

// A watch ends the running command when one of its limits is reached.
type watch struct {
	sync.Mutex
	group    int // the running command's process group, or 0
	reason   string
	timedOut bool
}

func serve() {
	runtime.GOMAXPROCS(2)
	becomeReaper()
	var w watch
	quit := func() {
		w.Lock() // for good: no further command starts
		killGroup(w.group)
		reapDescendants()
		syscall.Exit(0)
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGPIPE)
	go func() { <-signals; quit() }()
	commands := make(chan Command)
	go func() {
		for requests := gob.NewDecoder(os.Stdin); ; {
			var command Command
			if requests.Decode(&command) != nil {
				quit()
			}
			commands <- command
		}
	}()
	replies := gob.NewEncoder(os.Stdout)
	for command := range commands {
		result, err := w.run(command)
		answer := reply{Result: result}
		if pathErr := (*os.PathError)(nil); errors.As(err, &pathErr) && errors.As(err, &answer.Errno) {
			answer.Err = pathErr.Op + " " + pathErr.Path
		} else if err != nil {
			answer.Err = err.Error()
		}
		w.Lock() // a command that quit killed is no result
		err = replies.Encode(answer)
		w.Unlock()
		if err != nil {
			quit()
		}
	}
}

func (w *watch) run(command Command) (Result, error) {
	files, err := openStreams(command)
	defer closeAll(files)
	if err != nil {
		return Result{}, err
	}
	path, err := LookPath(command.Dir, command.Env, command.Args[0])
	if err != nil {
		return Result{Failure: "cannot start: " + err.Error()}, nil
	}

	w.Lock()
	began := time.Now()
	pid, group, err := start(path, command, files)
	w.group, w.reason, w.timedOut = group, "", false
	w.Unlock()
	if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.ENOMEM) {
		return Result{}, fmt.Errorf("this host cannot start a process: %w", err)
	} else if err != nil {
		return Result{Failure: fmt.Sprintf("cannot start %s: %v", command.Args[0], err)}, nil
	}
	done := make(chan struct{})
	go w.enforce(group, command.Limit, files[1:], done)
	status, usage, err := wait(pid)
	result := Result{Wall: time.Since(began), CPU: time.Duration(usage.Utime.Nano() + usage.Stime.Nano())}
	close(done)

	w.Lock()
	defer w.Unlock()
	killGroup(group)
	reapDescendants()
	w.group = 0
	if command.ExactPeak {
		result.PeakBytes = usage.Maxrss * maxrssUnit
	}
	switch {
	case status.Signaled() && w.reason != "":
		result.Failure, result.TimedOut = w.reason, w.timedOut
	case status.Signaled():
		result.Failure = "killed by a signal: " + status.Signal().String()
	case status.ExitStatus() != 0:
		result.Failure = fmt.Sprintf("exit status %d", status.ExitStatus())
	}
	for _, ending := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL, syscall.SIGINT, syscall.SIGHUP} {
		// A shell reports its child's signal as a status above 128.
		result.Signalled = result.Signalled || w.reason == "" && (status.Signal() == ending || status.ExitStatus() == 128+int(ending))
	}
	return result, err
}

// LookPath finds a program as a shell in dir with that environment would.
func LookPath(dir string, env []string, name string) (string, error) {
	return interp.LookPathDir(dir, expand.ListEnviron(env...), name)
}

func openStreams(command Command) ([]*os.File, error) {
	stdin, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	files := []*os.File{stdin}
	for _, path := range []string{command.Stdout, command.Stderr} {
		// On ext4, truncating a file makes its next close write it to disk.
		if len(files) == 1 || path != command.Stdout {
			_ = os.Remove(path)
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return files, err
		}
		files = append(files, file)
	}
	return files, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close() // this process wrote nothing to it
	}
}

// start returns the process to wait for and its group.
func start(path string, command Command, files []*os.File) (pid, group int, err error) {
	if command.ExactPeak && adoptsOrphans {
		return startSmall(path, command, files)
	}
	pid, err = spawn(path, command.Args, command, files)
	if errors.Is(err, syscall.ENOEXEC) { // a script without a #! line
		pid, err = spawn("/bin/sh", append([]string{"sh", path}, command.Args[1:]...), command, files)
	}
	return pid, pid, err
}

func spawn(path string, args []string, command Command, files []*os.File) (int, error) {
	descriptors := make([]uintptr, len(files))
	for i, file := range files {
		descriptors[i] = file.Fd()
	}
	return syscall.ForkExec(path, args, &syscall.ProcAttr{Dir: command.Dir, Env: command.Env, Files: descriptors, Sys: childAttributes()})
}

// startSmall starts a command as the orphan of a shell. Linux counts a
// process's peak memory from that of the parent it was forked from, and a
// shell is far smaller than this program.
func startSmall(path string, command Command, files []*os.File) (pid, group int, err error) {
	gate, opener, err := os.Pipe()
	if err != nil {
		return 0, 0, err
	}
	defer closeAll([]*os.File{gate, opener})
	answer, teller, err := os.Pipe()
	if err != nil {
		return 0, 0, err
	}
	defer closeAll([]*os.File{answer})
	// The gate holds the command until the shell, which might reap it, is gone.
	const script = `{ read _ <&3; exec "$@" 3<&-; } 4>&- & echo $! >&4`
	group, err = spawn("/bin/sh", append([]string{"sh", "-c", script, "sh", path}, command.Args[1:]...), command, append(files[:3:3], gate, teller))
	closeAll([]*os.File{teller})
	if err != nil {
		return 0, 0, err
	}
	if _, _, err = wait(group); err == nil {
		_, err = fmt.Fscan(answer, &pid)
	}
	return pid, group, err
}

// wait reaps any adopted orphan that ends before the process does, as init would.
func wait(pid int) (status syscall.WaitStatus, usage syscall.Rusage, err error) {
	for {
		ended, err := syscall.Wait4(-1, &status, 0, &usage)
		if ended == pid || err != nil && !errors.Is(err, syscall.EINTR) {
			return status, usage, err
		}
	}
}

func (w *watch) enforce(group int, limit time.Duration, outputs []*os.File, done <-chan struct{}) {
	stop := func(reason string, timedOut bool) {
		w.Lock()
		defer w.Unlock()
		if w.group == group {
			w.reason, w.timedOut = reason, timedOut
			killGroup(group)
			killChildren() // the command may have left its group
		}
	}
	var expired <-chan time.Time
	if limit > 0 {
		expired = time.After(limit)
	}
	for poll := time.Tick(500 * time.Millisecond); ; {
		select {
		case <-done:
			return
		case <-expired:
			stop("stopped at its time limit of "+limit.Round(time.Millisecond).String(), true)
		case <-poll:
			for _, file := range outputs {
				if info, err := file.Stat(); err == nil && info.Size() > MaxOutputBytes {
					stop(fmt.Sprintf("stopped for printing over %d GiB", MaxOutputBytes>>30), false)
				}
			}
		}
	}
}

func killGroup(group int) {
	if group > 0 {
		_ = syscall.Kill(-group, syscall.SIGKILL) // it may be gone already
	}
}

// reapDescendants kills children until none is left; each death hands the next
// generation to this process. One that may not be killed, such as a child of
// sudo, is given up on.
func reapDescendants() {
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); {
		pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		if errors.Is(err, syscall.ECHILD) {
			return
		}
		if pid <= 0 {
			killChildren()
			time.Sleep(200 * time.Microsecond)
		}
	}
}
