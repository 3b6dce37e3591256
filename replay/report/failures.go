package report

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"hone/events"
	"hone/events/space"
	"hone/replay/wording"
)

const (
	// Beyond mostCauses, failures are told apart by their status alone.
	mostCauses  = 200
	shownCauses = 10
)

// failures groups the builds and samples that failed by their cause.
type failures struct {
	causes []*cause
	byKey  map[causeKey]*cause
}

type causeKey struct {
	status  events.Status
	pattern string
}

type cause struct {
	status events.Status
	// line and detail are the first failure's.
	line, detail string
	trials       []*events.Trial
}

var complaints = []string{"error", "assert", "panic", "fatal", "exception", "undefined", "segmentation"}

// particular matches what differs between failures of one cause.
var particular = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\S*/\S*|"(?:[^"\\]|\\.)*"|0x[0-9a-f]+|[0-9][0-9.]*`) })

// tellingLine returns how a command ended, and the first line of its output that names an error.
func tellingLine(detail string) (ending, complaint string) {
	ending, output, _ := strings.Cut(detail, "\n")
	for line := range strings.Lines(output) {
		lower := strings.ToLower(line)
		if slices.ContainsFunc(complaints, func(word string) bool { return strings.Contains(lower, word) }) {
			return ending, strings.TrimSpace(line)
		}
	}
	return ending, ""
}

func (f *failures) fold(ledger *events.Ledger, body events.Body) {
	switch b := body.(type) {
	case *events.Built:
		f.note(ledger.Trials[b.Trial], b.Status, b.Detail)
	case *events.Sample:
		f.note(ledger.Trials[b.Trial], b.Status, b.Detail)
	}
}

func (f *failures) note(trial *events.Trial, status events.Status, detail string) {
	if !status.Failed() {
		return
	}
	line, complaint := tellingLine(detail)
	key := causeKey{status, line}
	if status != events.Crashed && status != events.BuildFailed { // whose exit statuses and signals are causes
		key.pattern = particular().ReplaceAllString(line, "#")
	}
	if complaint != "" {
		key.pattern, line = key.pattern+particular().ReplaceAllString(complaint, "#"), line+": "+complaint
	}
	if f.byKey[key] == nil && len(f.causes) >= mostCauses {
		key.pattern, line = "", "other causes"
	}
	c := f.byKey[key]
	if c == nil {
		if c = (&cause{status: status, line: line, detail: detail}); f.byKey == nil {
			f.byKey = map[causeKey]*cause{}
		}
		f.byKey[key], f.causes = c, append(f.causes, c)
	}
	c.trials = append(c.trials, trial)
}

func (f *failures) section(ledger *events.Ledger) Section {
	s := Section{Title: "Failures", Intro: "A failure rules its configuration out and never counts as a time. Messages that differ only in numbers, paths or quoted text are one cause."}
	causes := slices.SortedStableFunc(slices.Values(f.causes), func(a, b *cause) int { return len(b.trials) - len(a.trials) })
	var rows [][]string
	var examples wording.Text
	rest := 0
	for i, c := range causes {
		if i >= shownCauses {
			rest += len(c.trials)
			continue
		}
		rows = append(rows, []string{strconv.Itoa(i + 1), strconv.Itoa(len(c.trials)), wording.Status(c.status), clip(c.line, 160), c.common(ledger)})
		if c.detail != "" {
			examples.Begin("Cause %d, first with %s:", i+1, clip(ledger.Describe(c.trials[0]), 400))
			examples.Quote(clip(c.detail, 4000))
		}
	}
	if rest > 0 {
		rows = append(rows, []string{"", strconv.Itoa(rest), "", wording.Counted(len(causes)-shownCauses, "rarer cause"), ""})
	}
	head := []string{"", "Count", "Status", "Cause", ""}
	if slices.ContainsFunc(rows, func(row []string) bool { return row[4] != "" }) {
		head[4] = "All of them have"
	}
	s.Text.Tabulate(head, rows)
	s.Text = append(s.Text, examples...)
	return s
}

// common names the value, or the range of a number, that holds all of a cause's
// configurations and the fewest that worked, unless chance would explain that.
func (c *cause) common(ledger *events.Ledger) string {
	params, worked := ledger.Experiment.Space.Params, thin(ledger.Ranking(), mostObservations)
	text, lowest := "", 0.05/float64(len(params))
	for i := range params {
		p, low, high := &params[i], math.Inf(1), math.Inf(-1)
		for _, trial := range c.trials {
			low, high = min(low, trial.Config[i]), max(high, trial.Config[i])
		}
		within := 0
		for _, trial := range worked {
			if trial.Config[i] >= low && trial.Config[i] <= high {
				within++
			}
		}
		// The failures that set the bounds are no evidence for them.
		share, witnesses, span := float64(within+1)/float64(len(worked)+2), len(c.trials)-1, setting(p, low)
		if low < high {
			witnesses, span = witnesses-1, p.Name+" from "+p.Format(low)+" to "+p.Format(high)
		}
		if chance := math.Pow(share, float64(witnesses)); chance < lowest && share < 0.5 && (low == high || p.Kind != space.Text) {
			text, lowest = fmt.Sprintf("%s, against %d of %d that worked", clip(span, 80), within, len(worked)), chance
		}
	}
	return text
}

// clip keeps the two ends of a long text.
func clip(text string, letters int) string {
	if runes := []rune(text); len(runes) > letters {
		return string(runes[:letters/2]) + " … " + string(runes[len(runes)-letters/2:])
	}
	return text
}
