package counters

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func needs(t *testing.T, tool string) {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is not installed", tool)
	}
}

// readScript reads the counters of a script, and checks that the tool adds
// nothing to the output or the folder of one that succeeds.
func readScript(t *testing.T, source, script string, names ...string) (Reading, error) {
	t.Helper()
	scratch, folder := filepath.Join(t.TempDir(), "a b,%p"), t.TempDir()
	if err := os.Mkdir(scratch, 0o700); err != nil {
		t.Fatal(err)
	}
	return Read(source, names, []string{"sh", "-c", script}, scratch, func(args []string) (string, error) {
		command := exec.Command(args[0], args[1:]...)
		command.Dir = folder
		output, err := command.CombinedOutput()
		if err != nil {
			return err.Error(), nil
		}
		if files, _ := os.ReadDir(folder); len(output) > 0 || len(files) > 0 {
			t.Errorf("the tool wrote %q and %v", output, files)
		}
		return "", nil
	})
}

func wantFailure(t *testing.T, err error, text string) {
	t.Helper()
	if failure, ok := errors.AsType[Failure](err); !ok || !strings.Contains(string(failure), text) {
		t.Errorf("got %v, want a Failure about %q", err, text)
	}
}

func TestResolveRefusesWhatIsNotListed(t *testing.T) {
	for _, bad := range [][]string{
		{"cachegrind", "papi"}, {"branch-misses", "perf", "--pre=x"}, {"D1mr", "cachegrind", "cycles"}, {"twice", "perf", "cycles", "cycles"},
	} {
		if _, _, err := Resolve(bad[1], bad[2:]); err == nil || !strings.Contains(err.Error(), bad[0]) {
			t.Errorf("%q: got %v", bad[1:], err)
		}
	}
}

func TestAbsentTool(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Read("cachegrind", nil, []string{"true"}, t.TempDir(), nil)
	wantFailure(t, err, "valgrind is not installed")
}

// The canned host has registers for two events, writes decimal commas, and
// runs a little longer each time.
func TestPerfSplitsCrowdedGroups(t *testing.T) {
	runs := 0
	got, err := readPerf([]string{"cycles", "LLC-loads", "branches", "cache-misses"}, nil, t.TempDir(), func(args []string) (string, error) {
		runs++
		events, text := strings.Split(args[slices.Index(args, "-e")+1], ","), ""
		for _, event := range events {
			value, percent := fmt.Sprint(runs*len(event)), "100,00"
			if event == "LLC-loads:u" {
				value = "<not supported>"
			} else if len(events) > 4 {
				percent = "66,67"
			}
			text += fmt.Sprintf("%s;;%s;5000;%s;;\n", value, event, percent)
		}
		return "", os.WriteFile(args[slices.Index(args, "-o")+1], []byte(text), 0o600)
	})
	want := []Count{{"cycles", 16, false}, {"LLC-loads", 0, true}, {"branches", 20, false}, {"cache-misses", 28, false}}
	if err != nil || runs != 3 || got.Divisor != (Count{instructions, 28, false}) || !slices.Equal(got.Counts, want) {
		t.Errorf("got %v, %v in %d runs", got, err, runs)
	}
}

func TestPerfRefused(t *testing.T) {
	_, err := readPerf([]string{"cycles"}, nil, t.TempDir(), func([]string) (string, error) { return "exit status 255", nil })
	wantFailure(t, err, "perf_event_paranoid")
}

func TestPerf(t *testing.T) {
	needs(t, "perf")
	alone, err := readScript(t, "perf", ":", "page-faults")
	if err != nil && exec.Command("perf", "stat", "-e", "task-clock:u", "true").Run() != nil {
		t.Skip("perf is not permitted")
	}
	family, _ := readScript(t, "perf", "for i in 1 2 3 4 5 6 7 8; do sh -c :; done", "page-faults")
	if err != nil || alone.Divisor.Value <= 0 || alone.Runs != 1 || family.Counts[0].Value < 2*alone.Counts[0].Value {
		t.Errorf("got %v, %v alone and %v with children", alone, err, family)
	}
	_, err = readScript(t, "perf", "kill -KILL $$", "page-faults")
	wantFailure(t, err, "failed under perf")
}

func TestCachegrind(t *testing.T) {
	needs(t, "valgrind")
	if testing.Short() {
		t.Skip("simulation is slow")
	}
	got, err := readScript(t, "cachegrind", "sh -c 'i=0; while [ $i -lt 1000 ]; do i=$((i+1)); done'; :", "Bc", "Dr")
	if err != nil || got.Divisor.Value < 2e6 || got.Counts[0].Name != "Bc" || got.Counts[1].Value < 1e5 {
		t.Errorf("got %v, %v, which lacks the child's loop", got, err)
	}
	_, err = readScript(t, "cachegrind", "exit 3")
	wantFailure(t, err, "exit status 3")
}

func TestCachegrindDistrustsTheSummaryOfADeadProcess(t *testing.T) {
	folder := t.TempDir()
	_, err := readCachegrind(nil, nil, folder, func([]string) (string, error) {
		return "", errors.Join(
			os.WriteFile(filepath.Join(folder, "counts.1"), []byte("events: Ir\nsummary: 9\n"), 0o600),
			os.WriteFile(filepath.Join(folder, "log.1"), []byte("==1== valgrind: Unrecognised instruction at address 0x1.\n"), 0o600))
	})
	wantFailure(t, err, "AVX-512")
}
