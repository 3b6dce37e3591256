package main

import (
	"html"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hone/stages/project"
)

// wantReport checks that a page has each line of a terminal's answer that is no table, and some sections.
func (f *fixture) wantReport(page, answer string, sections ...string) {
	f.Helper()
	for line := range strings.Lines(answer) {
		if line[0] != ' ' && !strings.Contains(html.UnescapeString(page), strings.TrimSpace(line)) {
			f.Errorf("the page lacks %q", line)
		}
	}
	for _, title := range sections {
		if !strings.Contains(page, "<h2>"+title+"</h2>") {
			f.Errorf("the page lacks the section %q", title)
		}
	}
}

func (f *fixture) report(args ...string) string {
	f.Helper()
	return f.expect(exitDone, append([]string{"report"}, args...)...).stdout.String()
}

func firstLine(c *call) string { return strings.SplitAfter(c.stdout.String(), "\n")[0] }

func TestAReportSaysWhatTheTerminalSaid(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", printing(`echo ok; echo time $((20 - ${#x}))`, `params.x = ['a', '<script>']`))
	answer := f.expect(exitDone, "tune").stdout.String()
	page := f.report()
	if f.wantReport(page, answer, "Best so far against cost", "Baseline and winner", "Where the time went"); strings.Contains(page, "<script") {
		t.Error("a value became markup")
	}

	run, err := project.Locate(f.dir)
	f.must(err)
	f.wantText(&f.expect(exitBadInput, "report", "-o", run.Path).stderr, "is the run itself")
	f.wantText(&f.expect(exitBadInput, "report", "--port", "1").stderr, "--serve")
	stored, err := os.ReadFile(run.Path)
	f.must(err)
	f.write("cut.hone", string(stored[:len(stored)/2]))
	f.report("-o", "page.html")
	f.expect(exitDone, "export", "-o", "samples.csv")
	if c := f.startProgram("sh", "-c", `"$0" events > events.jsonl`, f.self()); c.status() != exitDone {
		t.Fatal(&c.stderr)
	}
	f.wantText(&f.expect(exitBadInput, "report", "cut.hone", "-o", "page.html").stderr, "cut short")
	f.wantText(&f.expect(exitBadInput, "report", "cut.hone", "--serve").stderr, "cut short")
	if kept, err := os.ReadFile(filepath.Join(f.dir, "page.html")); err != nil || string(kept) != page {
		t.Errorf("the earlier page is lost: %v", err)
	}
}

func TestAFailedRunHasAReport(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", printing(`echo "<no $x>" >&2; exit 3`, `params.x = [1, 2]`))
	f.expect(exitFailed, "tune")
	f.wantReport(f.report(), "Failed: the baseline\n<no 1>\n", "Failures")
}

func TestSuitesAndComparisonsHaveReports(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	times, counters := twoKinds(6)
	f := newFixture(t, "suite/times.csv", times, "suite/counters.csv", counters)
	answer := firstLine(f.expect(exitDone, "learn", "--oracle", "suite", "--evaluations", "60", "--seed", "1"))
	f.wantReport(f.report(), answer, "Learning curves", "Predicted against measured", "Counters bought")
	for _, args := range [][]string{{"suite", "--evaluations", "20"}, {"suite/times.csv", "--within", "5"}} {
		compared := f.expect(exitDone, append([]string{"compare", "--report", "page.html", "--strategy", "model", "--strategy", "random", "--seeds", "1"}, args...)...)
		page, err := os.ReadFile(filepath.Join(f.dir, "page.html"))
		f.must(err)
		f.wantReport(string(page), firstLine(compared), args[0])
	}
}

func TestLoopsHaveAReport(t *testing.T) {
	needsSampling(t)
	t.Parallel()
	f := newFixture(t, "hone.toml", "[build]\ncommand = 'cc -O1 sum.c -o sum'\noutputs = ['sum']\n[run]\ncommand = './sum'", "sum.c", `#include <stdio.h>
int main(int count, char **arguments) {
	double sum = 0;
	for (long i = 0; i < 20000000L * count; i++)
		sum += i;
	printf("%g\n", sum);
}`)
	answer := firstLine(f.expect(exitDone, "loops", "measure", "--factors", "2", "--samples", "2"))
	f.wantReport(f.report(), answer+">sum.c:4 </text>\n<td>sum.c:4</td>\n", "Gain for each loop")
}

// serveReport returns the server, and what fetches its page.
func (f *fixture) serveReport() (*call, func(query string) string) {
	server, address := f.start("report", "--serve"), regexp.MustCompile(`http://127\.0\.0\.1:\d+/`)
	f.await("an address", func() bool { return address.MatchString(server.stderr.String()) })
	return server, func(query string) string {
		response, err := http.Get(address.FindString(server.stderr.String()) + query)
		f.must(err)
		page, err := io.ReadAll(response.Body)
		f.must(err)
		f.must(response.Body.Close())
		return string(page)
	}
}

func TestAServedReportFollowsARunThroughAPause(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", printing(`until [ $x = 1 ] || [ -e "$NOTES/go" ]; do sleep 0.01; done; echo ok; echo time $((9 - x))`, `params.x = [1, 2]`))
	first := f.start("tune")
	f.awaitSamples(3)
	first.kill()
	f.report("-o", "page.html")
	f.expect(exitDone, "export", "-o", "samples.csv")
	if c := f.startProgram("sh", "-c", `"$0" events > events.jsonl`, f.self()); c.status() != exitDone {
		t.Fatal(&c.stderr)
	}
	server, fetch := f.serveReport()
	f.wantReport(fetch(""), "unfinished, updating\n")
	f.must(os.WriteFile(filepath.Join(f.notes, "go"), nil, 0o644))
	last := f.expect(exitDone, "tune")
	if !strings.Contains(last.stderr.String(), "resuming run") {
		t.Fatal(&last.stderr)
	}
	answer := last.stdout.String()
	f.await("the last page", func() bool { return !strings.Contains(fetch(""), "updating") })
	f.wantReport(fetch(""), answer)
	if f.must(server.Process.Signal(os.Interrupt)); server.status() != exitInterrupted {
		t.Error(&server.stderr)
	}
}
