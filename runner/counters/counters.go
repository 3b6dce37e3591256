// Package counters describes a program by what it makes the processor do, as
// counted by Linux perf or simulated by Cachegrind. Child processes count too.
//
// It starts no process: it wraps the tool's command line around the program's,
// has the caller run that, and reads the files that the tool leaves.
package counters

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Sources are the tools that counters can come from.
var Sources = []string{"perf", "cachegrind"}

// A Count is how often one event happened.
type Count struct {
	Name    string
	Value   float64
	Missing bool // the host cannot count it
}

// A Reading is the counters of one program.
type Reading struct {
	Counts []Count // in the order asked

	// Divisor is the size of the run that Counts refer to. It is named
	// "instructions" or, where perf cannot count those, "task-clock", which
	// is CPU time in nanoseconds.
	Divisor Count

	Runs int // how many times the program ran
}

// A Failure says why a program's counters cannot be read, and what to do.
type Failure string

func (f Failure) Error() string { return string(f) }

const instructions = "instructions"

// A launch runs a command line. Its failure is empty if the command succeeded.
type launch = func(args []string) (failure string, err error)

// A tool is a source of counters. Only the names that it lists ever reach a
// command line.
type tool struct {
	program, install string
	usual, others    []string
	perRun           int
	read             func(names, args []string, folder string, run launch) (Reading, error)
}

var tools = map[string]tool{
	"perf":       {"perf", "linux-perf", perfUsual, perfOthers, perfRegisters, readPerf},
	"cachegrind": {"valgrind", "valgrind", cachegrindEvents, nil, len(cachegrindEvents), readCachegrind},
}

// Resolve checks the names of a source's events, and returns the usual ones
// if there are none. It also says how many events one run usually reads.
func Resolve(source string, names []string) (resolved []string, perRun int, err error) {
	t, ok := tools[source]
	if !ok {
		return nil, 0, fmt.Errorf("unknown source of counters %q; choose from %s", source, strings.Join(Sources, ", "))
	}
	if len(names) == 0 {
		names = t.usual
	}
	valid := slices.Concat(t.usual, t.others)
	for i, name := range names {
		if !slices.Contains(valid, name) {
			return nil, 0, fmt.Errorf("%s has no counter %q; choose from %s", source, name, strings.Join(valid, ", "))
		}
		if slices.Contains(names[:i], name) {
			return nil, 0, fmt.Errorf("the counter %q is listed twice", name)
		}
	}
	return slices.Clone(names), t.perRun, nil
}

// Read counts the named events of the command args, calling run as often as
// that takes. The tool's files go under scratch, and are removed.
//
// The error is a [Failure] when the tool is absent or not permitted, or the
// program fails under it. Runs is set even then.
func Read(source string, names, args []string, scratch string, run func(args []string) (failure string, err error)) (Reading, error) {
	names, _, err := Resolve(source, names)
	if err != nil {
		return Reading{}, err
	}
	t := tools[source]
	if _, err := exec.LookPath(t.program); err != nil {
		return Reading{}, Failure(fmt.Sprintf("%s is not installed; install it (on Debian, the package %s) or choose another source of counters", t.program, t.install))
	}
	// The program runs in a folder of its own, so the path must be absolute.
	if scratch, err = filepath.Abs(scratch); err != nil {
		return Reading{}, err
	}
	folder, err := os.MkdirTemp(scratch, "counters")
	if err != nil {
		return Reading{}, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	runs := 0
	reading, err := t.read(names, args, folder, func(args []string) (string, error) {
		runs++
		return run(args)
	})
	reading.Runs = runs
	return reading, err
}

// pick lists counts in the order of names.
func pick(counts map[string]float64, names ...string) []Count {
	picked := make([]Count, len(names))
	for i, name := range names {
		value, ok := counts[name]
		picked[i] = Count{Name: name, Value: value, Missing: !ok}
	}
	return picked
}
