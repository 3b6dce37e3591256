package oracle

import (
	"math"
	"regexp"
	"strings"
)

// A unit of time is the number of it that make a second.
type unit float64

const (
	second      unit = 1
	millisecond unit = 1e3
	microsecond unit = 1e6
	nanosecond  unit = 1e9
)

func (u unit) seconds(amount float64) float64 { return amount / float64(u) }

func parseUnit(name string) (unit, bool) {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "s", "sec", "secs", "second", "seconds":
		return second, true
	case "ms", "msec", "millisecond", "milliseconds", "miliseconds": // published T4 files have the last
		return millisecond, true
	case "us", "µs", "μs", "usec", "microsecond", "microseconds":
		return microsecond, true
	case "ns", "nsec", "nanosecond", "nanoseconds":
		return nanosecond, true
	}
	return 0, false
}

var lastWord = regexp.MustCompile(`\PL(\pL+)\PL*$`)

// headerUnit reads the unit in a name such as "Run1 (ms)" or "time_us_2".
func headerUnit(name string) unit {
	if word := lastWord.FindStringSubmatch(name); word != nil {
		if u, known := parseUnit(word[1]); known {
			return u
		}
	}
	return second
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// isTime rejects the zeros, negatives and infinities that stand for a failure.
func isTime(x float64) bool { return x > 0 && isFinite(x) }
