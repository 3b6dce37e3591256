package wording

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"hone/events"
	"hone/modeler/quality"
	"hone/replay"
)

// Objectives, Measures, Axes and Cases hold the names that users see.
var (
	Objectives = map[events.Objective]string{
		events.WallTime: "Wall time", events.CPUTime: "CPU time", events.PeakMemory: "Peak memory", events.ArtifactSize: "Size", events.Metric: "Metric",
	}
	Measures = map[string]string{
		quality.Accuracy: "Accuracy", quality.Kappa: "Kappa", quality.UnseenAccuracy: "Accuracy on unseen programs",
		quality.TimeLost: "Time lost against the perfect choice", quality.TimeLostToFixed: "Time lost against the best fixed choice",
		quality.FailureRate: "Chosen variant fails", quality.MAE: "MAE", quality.RMSE: "RMSE", quality.LogRMSE: "RMSE of the logarithm",
	}
	Axes  = map[replay.Axis]string{replay.Cases: "cases", replay.Cost: "seconds", replay.ThesisCost: "seconds, as the thesis counts them"}
	Cases = map[events.Subject]string{events.Choice: "input", events.RunTime: "configuration", events.Speedups: "instance"}
)

// Objective names one within a sentence.
func Objective(objective events.Objective) string {
	if objective == events.CPUTime {
		return Objectives[objective]
	}
	return strings.ToLower(Objectives[objective])
}

// Status names one within a sentence.
func Status(status events.Status) string { return strings.ReplaceAll(string(status), "_", " ") }

// Printable escapes what would steer a terminal or reorder a line, as a
// program's output or a parameter's value might.
func Printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return safe.String()
}

// WholeSeconds spells a duration such as 1m5s.
func WholeSeconds(seconds float64) string {
	return time.Duration(seconds * float64(time.Second)).Round(time.Second).String()
}

// Figure gives about three significant digits, without an exponent for large numbers.
func Figure(x float64) string {
	switch {
	case math.IsInf(x, 1):
		return "never"
	case x >= 100:
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

// Quantity is a figure with its unit, which may be empty.
func Quantity(x float64, unit string) string { return strings.TrimSpace(Figure(x) + " " + unit) }

// Counted spells a number of things whose plural ends in s.
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Speedup spells a ratio, with its interval if it has one.
func Speedup(speedup events.Interval) string {
	if speedup.High == 0 {
		return fmt.Sprintf("%.3fx", speedup.Estimate)
	}
	return fmt.Sprintf("%.3fx (95%% interval %.3f to %.3f)", speedup.Estimate, speedup.Low, speedup.High)
}

// Measure spells a value of a measure of quality. The unit is the objective's.
func Measure(name string, value float64, unit string) string {
	switch name {
	case quality.MAE, quality.RMSE:
		return Quantity(value, unit)
	case quality.Kappa, quality.LogRMSE:
		return fmt.Sprintf("%.3f", value)
	}
	return fmt.Sprintf("%.1f%%", 100*value)
}
