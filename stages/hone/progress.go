package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"hone/events"
	"hone/replay"
)

// A progress shows a run as it goes: one line that is redrawn on a terminal,
// and a new line now and then elsewhere. It draws only when an event ends a
// round or a build, so it never competes with a timed run.
type progress struct {
	replay.Summary
	app *app
	// terminal is nil when stderr is not one, or is to get no escape sequences.
	terminal *os.File
	began    time.Time
	drawn    time.Time
	phase    events.Phase
	// model is the latest, in a run that learns.
	model *events.Model
}

func newProgress(a *app) *progress {
	p := &progress{app: a, began: time.Now()}
	plain := a.verbose || os.Getenv("TERM") == "dumb" || os.Getenv("NO_COLOR") != ""
	if file, isFile := a.stderr.(*os.File); isFile && term.IsTerminal(int(file.Fd())) && !plain {
		p.terminal = file
	}
	return p
}

func (p *progress) observe(e events.Event) error {
	if err := p.Fold(e); err != nil || e.Time < p.began.UnixNano() {
		return err
	}
	switch body := e.Body.(type) {
	case *events.Model:
		p.model = body
	case *events.Session, *events.Built, *events.Estimate:
	default:
		return nil
	}
	interval := 5 * time.Second
	if p.terminal != nil {
		interval = 100 * time.Millisecond
	}
	if time.Since(p.drawn) >= interval || p.Phase != p.phase && (p.Settings.Job != events.JobLearn || p.phase == events.PhaseBaseline) {
		p.drawn, p.phase = time.Now(), p.Phase
		p.draw(p.line())
	}
	return nil
}

func (p *progress) line() string {
	if p.Phase == "" {
		return "run " + p.Run + ": starting with the baseline"
	}
	parts := []string{string(p.Phase) + ": " + counted(len(p.Trials), "configuration")}
	failures := 0
	for _, count := range p.Failures {
		failures += count
	}
	parts = append(parts, fmt.Sprintf("%d failed", failures))
	if budget := p.Session.Limits.Seconds; budget > 0 {
		parts = append(parts, wholeSeconds(max(budget-p.Active, 0))+" left")
	}
	if p.model != nil && len(p.model.Quality) > 0 {
		first := p.model.Quality[0]
		parts = append(parts, fmt.Sprintf("%s %s so far", first.Name, describeMeasure(first.Name, first.Value, p.Experiment.Run.Objective.Unit())))
	} else if leader := p.Leader(); leader != nil && p.Baseline().Status == events.OK && p.Experiment.Study == nil && p.Settings.Job != events.JobSuggest && p.Settings.Job != events.JobLoops {
		parts = append(parts, fmt.Sprintf("best so far %.2fx (%s)", p.ApparentSpeedup(leader), p.Describe(leader)))
	}
	return strings.Join(parts, ", ")
}

func (p *progress) draw(line string) {
	letters, width := []rune(printable(oneLine(line))), 160
	if p.terminal != nil {
		if width, _, _ = term.GetSize(int(p.terminal.Fd())); width < 10 {
			width = 80
		}
	}
	if len(letters) >= width {
		letters = append(letters[:width-4], '.', '.', '.')
	}
	if p.terminal == nil {
		p.app.sayf("%s", string(letters))
	} else {
		_, _ = p.terminal.WriteString("\r\x1b[K" + string(letters))
	}
}

func (p *progress) clear() {
	if p.terminal != nil {
		p.draw("")
	}
}
