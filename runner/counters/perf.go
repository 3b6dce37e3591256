package counters

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	taskClock = "task-clock"

	// perfRegisters is how many events most processors count beside instructions.
	perfRegisters = 4
)

// Events are counted in user space, which needs no privilege. Context switches
// and migrations happen in the kernel and would read zero, so they are not here.
var (
	perfUsual = []string{
		"cycles", "branches", "branch-misses", "cache-references", "cache-misses",
		"L1-dcache-loads", "L1-dcache-load-misses", "L1-dcache-stores", "L1-icache-load-misses",
		"LLC-loads", "LLC-load-misses", "dTLB-load-misses", "iTLB-load-misses",
		"stalled-cycles-frontend", "stalled-cycles-backend", "page-faults",
	}
	perfOthers = []string{
		"ref-cycles", "bus-cycles", "L1-dcache-store-misses", "L1-dcache-prefetches", "L1-icache-loads",
		"LLC-stores", "LLC-store-misses", "dTLB-loads", "dTLB-stores", "dTLB-store-misses", "iTLB-loads",
		"minor-faults", "major-faults",
	}
)

// readPerf reads events a few at a time. Runs differ a little, so each run's
// counts are scaled to the instructions of the first.
func readPerf(names, args []string, folder string, run launch) (Reading, error) {
	counts := map[string]float64{}
	var divisor Count
	for groups := slices.Collect(slices.Chunk(names, perfRegisters)); len(groups) > 0; {
		group := groups[0]
		groups = groups[1:]
		got, crowded, err := perfStat(group, args, filepath.Join(folder, "stat"), run)
		if err != nil {
			return Reading{}, err
		}
		if half := len(group) / 2; crowded && half > 0 {
			groups = append(groups, group[:half], group[half:])
			continue
		}
		if size := got[instructions]; size > 0 && divisor.Name != instructions {
			divisor = Count{Name: instructions, Value: size}
		} else if size := got[taskClock]; size > 0 && divisor.Name == "" {
			divisor = Count{Name: taskClock, Value: size}
		}
		scale := 1.0
		if size := got[instructions]; size > 0 {
			scale = divisor.Value / size
		}
		for _, name := range group {
			if value, ok := got[name]; ok {
				counts[name] = value * scale
			}
		}
	}
	if divisor.Name == "" {
		return Reading{}, Failure("perf counted neither instructions nor CPU time on this host; use cachegrind")
	}
	return Reading{Counts: pick(counts, names...), Divisor: divisor}, nil
}

// perfStat runs the program once. The events are not bound into a group with
// braces, since perf then refuses them all if it cannot count the first.
func perfStat(group, args []string, file string, run launch) (counts map[string]float64, crowded bool, err error) {
	if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, err
	}
	events := strings.Join(slices.Concat([]string{instructions, taskClock}, group), ":u,") + ":u"
	// perf can exit with 0 when a signal kills its child. A shell in between
	// turns the signal into a status, which perf passes on.
	failure, err := run(append([]string{
		"perf", "stat", "--no-scale", "--no-big-num", "-x", ";", "-o", file, "-e", events,
		"--", "/bin/sh", "-c", `"$@"; exit $?`, "sh",
	}, args...))
	if err != nil {
		return nil, false, err
	}
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, err
	}
	counts, crowded = parsePerf(string(text))
	switch {
	case failure == "":
		return counts, crowded, nil
	case len(counts) > 0:
		return nil, false, Failure(fmt.Sprintf("the program failed under perf (%s); check that it runs without it", failure))
	}
	return nil, false, Failure(fmt.Sprintf("perf counted nothing (%s); if it is not permitted, run `sysctl kernel.perf_event_paranoid=2` "+
		"and allow perf_event_open in a container, or use cachegrind", failure))
}

// parsePerf reads lines of "value;unit;event;nanoseconds counted;percent counted".
// It returns the events that were counted throughout, and whether others had
// to share a register. A processor with two kinds of core has a line for each,
// such as "cpu_core/cycles:u/", and those add up.
func parsePerf(text string) (counts map[string]float64, crowded bool) {
	counts = map[string]float64{}
	percents := map[string]float64{}
	for line := range strings.Lines(text) {
		// Forcing the C locale would change the program's too.
		fields := strings.Split(strings.ReplaceAll(strings.TrimSpace(line), ",", "."), ";")
		if len(fields) < 5 || fields[0] == "<not supported>" {
			continue
		}
		name := fields[2]
		if parts := strings.Split(name, "/"); len(parts) > 1 {
			name = parts[1]
		}
		name, _, _ = strings.Cut(name, ":")
		if name == taskClock && fields[0] != "<not counted>" {
			fields[0] = fields[3] // the value is rounded, and its unit varies
		}
		value, err := strconv.ParseFloat(fields[0], 64)
		percent, _ := strconv.ParseFloat(fields[4], 64)
		if sound := value >= 0 && value <= math.MaxUint64 && percent >= 0; err != nil || !sound {
			value, percent = 0, 0
		}
		counts[name] += value
		percents[name] += percent
	}
	for name, percent := range percents {
		if percent < 99.985 { // two rounded shares may add up to 99.99
			delete(counts, name)
			crowded = true
		}
	}
	return counts, crowded
}
