package oracle

import (
	"fmt"
	"regexp"
	"slices"
)

// An objective is what a Kernel Tuner or T4 file was tuned for.
type objective struct {
	name     string
	maximize bool
}

var timeObjective = objective{name: "time"}

// Neither format records a direction, so as in Kernel Tuner it follows from the name.
var (
	higherIsBetter = regexp.MustCompile(`(?i)/[swj]$|flops$|fitness|throughput|bandwidth|speed_?up`)
	lowerIsBetter  = regexp.MustCompile(`(?i)time|latency|energy|power|cost|loss|error`)
)

// chooseObjective picks among the objectives that a file names, preferring time.
func chooseObjective(names []string, columns Columns) (objective, error) {
	if len(names) == 0 || slices.Contains(names, timeObjective.name) || matches(timeObjective.name, columns.Samples...) {
		return timeObjective, nil
	}
	if len(names) > 1 {
		return objective{}, fmt.Errorf("there are several objectives, %s; use the times with --value time", listNames(names))
	}
	higher, lower := higherIsBetter.MatchString(names[0]), lowerIsBetter.MatchString(names[0])
	if higher == lower {
		return objective{}, fmt.Errorf("the file does not say whether more or less of %.60q is better; use the times with --value time", names[0])
	}
	return objective{name: names[0], maximize: higher}, nil
}

// observe reads a successful entry, given the figures recorded for the
// objective, and in seconds those for its time and for each of its runs.
func (o objective) observe(recorded figures, times, runs []float64) observation {
	if len(runs) == 0 {
		runs = times
	}
	if o == timeObjective {
		if len(times) == 0 {
			return observation{}
		}
		return observation{samples: runs, value: mean(times)}
	}
	var result observation
	for _, x := range recorded {
		if isFinite(float64(x)) {
			result.samples = append(result.samples, float64(x))
		}
	}
	result.value = mean(result.samples)
	// The objective was worked out from all the runs, so its samples share their cost.
	if n := len(result.samples); n > 0 {
		result.seconds = slices.Repeat([]float64{mean(runs) * (float64(len(runs)) / float64(n))}, n)
	}
	return result
}
