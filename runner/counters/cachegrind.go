package counters

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// cachegrindEvents are all that it counts besides instructions, which are "Ir".
var cachegrindEvents = []string{"I1mr", "ILmr", "Dr", "D1mr", "DLmr", "Dw", "D1mw", "DLmw", "Bc", "Bcm", "Bi", "Bim"}

// readCachegrind adds up the summaries of all the program's processes. One
// that forks without exec passes its counts so far on, and they count twice.
func readCachegrind(names, args []string, folder string, run launch) (Reading, error) {
	pattern := strings.ReplaceAll(folder, "%", "%%")
	failure, err := run(append([]string{
		"valgrind", "--tool=cachegrind", "--command-line-only=yes", "--vgdb=no", "--trace-children=yes",
		"--cache-sim=yes", "--branch-sim=yes",
		// Its own guess is often wrong, and fixed caches keep hosts comparable.
		"--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64",
		"--cachegrind-out-file=" + pattern + "/counts.%p", "--log-file=" + pattern + "/log.%p", "--",
	}, args...))
	if err != nil {
		return Reading{}, err
	}
	files, err := os.ReadDir(folder)
	if err != nil {
		return Reading{}, err
	}
	counts, whole := map[string]float64{}, true
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(folder, file.Name()))
		if err != nil {
			return Reading{}, err
		}
		if strings.HasPrefix(file.Name(), "counts.") {
			whole = addSummary(counts, string(text)) && whole
		} else if strings.Contains(string(text), "valgrind: Unrecognised instruction") {
			// Such a process still writes a summary, and a wrapper may hide its status.
			return Reading{}, Failure("the program uses an instruction that Cachegrind cannot simulate, such as AVX-512; " +
				"build it without (-march=x86-64-v3 for -march=native), or use perf")
		}
	}
	if failure != "" {
		return Reading{}, Failure(fmt.Sprintf("the program failed under Cachegrind (%s); "+
			"check that it runs without it, and that its limits allow for being about 40 times slower", failure))
	}
	if !whole || counts["Ir"] == 0 {
		return Reading{}, Failure("Cachegrind left no complete summary; have the command wait for every process that it starts")
	}
	return Reading{Counts: pick(counts, names...), Divisor: Count{Name: instructions, Value: counts["Ir"]}}, nil
}

// addSummary adds the totals of one output file, and reports whether it had them.
func addSummary(counts map[string]float64, text string) bool {
	var events, totals []string
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, "events:"); ok {
			events = strings.Fields(rest)
		} else if rest, ok := strings.CutPrefix(line, "summary:"); ok {
			totals = strings.Fields(rest)
		}
	}
	if len(totals) == 0 || len(totals) != len(events) {
		return false
	}
	for i, event := range events {
		total, err := strconv.ParseUint(totals[i], 10, 64)
		if err != nil {
			return false
		}
		counts[event] += float64(total)
	}
	return true
}
