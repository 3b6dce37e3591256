package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func script(t *testing.T, source string) Command {
	dir := t.TempDir()
	log := filepath.Join(dir, "log")
	return Command{Args: []string{"sh", "-c", source}, Env: os.Environ(), Dir: dir, Stdout: log, Stderr: log}
}

func run(ctx context.Context, t *testing.T, command Command) (Result, error) {
	t.Helper()
	var launcher Launcher
	defer launcher.Close()
	return launcher.Run(ctx, command)
}

// escapees starts children that leave the group, the session and the environment.
const escapees = `sleep 300 & echo $!
setsid env -i sh -c 'sleep 300 & echo $!; exec sleep 300' & echo $!
while [ "$(wc -l < log)" -lt 3 ]; do sleep 0.01; done; touch ready;`

func assertAllGone(t *testing.T, command Command) {
	t.Helper()
	log, _ := os.ReadFile(command.Stdout)
	pids := strings.Fields(string(log))
	if len(pids) != 3 {
		t.Fatalf("the script printed %q", log)
	}
	for _, text := range pids {
		if pid, _ := strconv.Atoi(text); syscall.Kill(pid, 0) == nil {
			t.Errorf("process %d survived", pid)
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

func TestNoDescendantSurvives(t *testing.T) {
	t.Run("exit", func(t *testing.T) {
		command := script(t, escapees+"exit 3")
		if result, err := run(t.Context(), t, command); err != nil || result.Failure != "exit status 3" {
			t.Errorf("got %+v, %v", result, err)
		}
		assertAllGone(t, command)
	})
	t.Run("limit", func(t *testing.T) {
		command := script(t, escapees+"trap '' TERM; wait")
		command.Limit = 2 * time.Second
		if result, err := run(t.Context(), t, command); err != nil || !result.TimedOut || result.Wall < command.Limit {
			t.Errorf("got %+v, %v", result, err)
		}
		assertAllGone(t, command)
	})
	t.Run("cancel", func(t *testing.T) {
		command := script(t, escapees+"wait")
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			defer cancel()
			for _, err := os.Stat(filepath.Join(command.Dir, "ready")); err != nil && ctx.Err() == nil; _, err = os.Stat(filepath.Join(command.Dir, "ready")) {
				time.Sleep(10 * time.Millisecond)
			}
		}()
		if _, err := run(ctx, t, command); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		assertAllGone(t, command)
	})
}

func TestFailuresAreResults(t *testing.T) {
	crash, missing := script(t, "echo last words; kill -SEGV $$"), script(t, "")
	missing.Args = []string{"no-such-program"}
	for want, command := range map[string]Command{"segmentation fault\nlast words": crash, "cannot start": missing} {
		if result, err := run(t.Context(), t, command); err != nil || !strings.Contains(Describe(result.Failure, command.Stdout), want) {
			t.Errorf("got %+v, %v; want %q", result, err, want)
		}
	}
}

func TestPeakMemoryIsTheCommandsOwn(t *testing.T) {
	command := script(t, "")
	compile := exec.Command("cc", "-x", "c", "-o", filepath.Join(command.Dir, "touch"), "-")
	compile.Stdin = strings.NewReader(`#include <stdlib.h>
		int main(int n, char **v) { long size = atol(v[1]) << 20; volatile char *p = malloc(size); while (size--) p[size] = 1; }`)
	if output, err := compile.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, megabytes := range []int64{1, 30} {
		command.Args, command.ExactPeak = []string{"./touch", strconv.FormatInt(megabytes, 10)}, true
		if result, err := run(t.Context(), t, command); err != nil || result.PeakBytes < megabytes<<20 || result.PeakBytes > (megabytes+3)<<20 {
			t.Errorf("touching %d MiB: %+v, %v", megabytes, result, err)
		}
	}
}
