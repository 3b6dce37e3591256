package main

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"hone/events"
)

func BenchmarkFirstBuild(b *testing.B) {
	var total time.Duration
	for b.Loop() {
		f := newFixture(b, "hone.toml", "[build]\ncommand = 'date +%s%N > \"$NOTES/began\"; false'\noutputs = ['p']\nparams.x = [1, 2]\n[run]\ncommand = './p'")
		launched := time.Now()
		f.expect(exitFailed, "tune")
		began, err := strconv.ParseInt(strings.TrimSpace(f.note("began")), 10, 64)
		f.must(err)
		total += time.Unix(0, began).Sub(launched)
	}
	b.ReportMetric(total.Seconds()*1000/float64(b.N), "ms-to-first-build")
}

const trivial = `budget = '1h'
[build]
command = 'echo $x $y $z > p'
outputs = ['p']
jobs = 1
params = { x = { min = 1, max = 100 }, y = { min = 1, max = 100 }, z = { min = 1, max = 100 } }
[run]
command = 'read x y z < p; echo ok; echo time $((500 + (x - 25) * (x - 25) + y + z))'
metric = 'time (\S+)'`

// overhead returns the time from the first event of a phase to its last, less
// that of the commands, for each sample.
func overhead(log []events.Event, phase events.Phase) float64 {
	var first, last int64
	var commands, samples float64
	var current events.Phase
	for _, e := range log {
		switch body := e.Body.(type) {
		case *events.Request:
			current = body.Phase
		case *events.Round:
			current = body.Phase
		case *events.Built:
			if current == phase {
				commands += body.Seconds
			}
		case *events.Sample:
			if current == phase {
				commands, samples = commands+body.Wall, samples+1
			}
		}
		if current == phase {
			if last = e.Time; first == 0 {
				first = e.Time
			}
		}
	}
	return (float64(last-first)/1e9 - commands) * 1000 / samples
}

func BenchmarkOverhead(b *testing.B) {
	for b.Loop() {
		f := newFixture(b, "hone.toml", trivial)
		result := f.tune("--evaluations", "250")
		log, searchSamples := f.log(), 0
		rounds := bodies[*events.Round](log)
		for _, sample := range bodies[*events.Sample](log) {
			if rounds[sample.Round].Phase == events.PhaseSearch {
				searchSamples++
			}
		}
		// The search's repeats are charged to its new configurations.
		b.ReportMetric(overhead(log, events.PhaseSearch)*float64(searchSamples)/float64(result.Evaluations), "ms/configuration")
		b.ReportMetric(overhead(log, events.PhaseConfirm), "ms/repeat")
	}
}

func folderBytes(dir string) (total int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				total += info.Size()
			}
		}
		return nil
	})
	return total
}

// BenchmarkTenThousandSamples takes nearly every sample on a new configuration,
// which is the most events that a sample can have.
func BenchmarkTenThousandSamples(b *testing.B) {
	for b.Loop() {
		f := newFixture(b, "hone.toml", trivial)
		c := f.start("tune", "--json", "--max-samples", "10100")
		var stream int64
		for c.stdout.Len() == 0 {
			time.Sleep(100 * time.Millisecond)
			stream = max(stream, folderBytes(filepath.Join(f.dir, ".hone/streams")))
		}
		if c.status() != exitDone {
			b.Fatal(&c.stderr)
		}
		samples := float64(f.result(c).Samples)
		b.ReportMetric(samples, "samples")
		b.ReportMetric(float64(c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1000, "MB-resident")
		b.ReportMetric(float64(stream)/samples, "stream-B/sample")
		b.ReportMetric(float64(folderBytes(filepath.Join(f.dir, ".hone/runs")))/samples, "archive-B/sample")
	}
}

// BenchmarkRunners gives the samples of a one-minute run whose program only
// sleeps, with each runner standing for a host.
func BenchmarkRunners(b *testing.B) {
	for _, c := range []struct {
		runners int
		sleep   string
	}{{1, "1"}, {16, "1"}, {64, "1"}, {16, "0"}} {
		b.Run(fmt.Sprintf("runners=%d/sleep=%s", c.runners, c.sleep), func(b *testing.B) {
			for b.Loop() {
				f := newFixture(b, "hone.toml", "budget = '1m'\n"+printing("sleep "+c.sleep+"; echo ok; echo time $((500 + (x - 25) * (x - 25) + y))",
					"params = { x = { min = 1, max = 1000 }, y = { min = 1, max = 1000 } }"))
				d := f.serve("--lease", "30s")
				d.startDeciders()
				for i := range c.runners {
					d.launch(fmt.Sprint("host", i), "stage", "runner")
				}
				d.awaitStages(4 + c.runners)
				run := d.launch("client", "tune", "--json")
				log := d.finish(run)
				seconds := float64(log[len(log)-1].Time-log[0].Time) / 1e9
				b.ReportMetric(float64(f.result(run).Samples)/seconds*60, "samples/min")
				b.ReportMetric(float64(len(log))/seconds, "events/s")
				b.ReportMetric(searchRate(log), "search-samples/min")
			}
		})
	}
}

// searchRate leaves out the phases that cannot use every host. It counts from
// a second before the first sample's end, when that sample began.
func searchRate(log []events.Event) float64 {
	rounds := bodies[*events.Round](log)
	var times []int64
	for _, e := range log {
		if sample, isSample := e.Body.(*events.Sample); isSample && rounds[sample.Round].Phase == events.PhaseSearch {
			times = append(times, e.Time)
		}
	}
	return float64(len(times)) / (time.Duration(times[len(times)-1]-times[0]) + time.Second).Minutes()
}

// choiceTimer calls the heuristic, which it cannot inline, on inputs in no order.
const choiceTimer = `#include <stdio.h>
#include <stdlib.h>
#include <time.h>
const char *choose_device(double, double);
int main(void) {
	enum { POINTS = 1 << 16, CALLS = 50000000 };
	static double rows[POINTS], cols[POINTS];
	for (int i = 0; i < POINTS; i++) rows[i] = 2 + rand() % 321, cols[i] = 2 + rand() % 321;
	clock_t began = clock();
	for (int i = 0; i < CALLS; i++) choose_device(rows[i % POINTS], cols[i % POINTS]);
	printf("%f", 1e9 * (clock() - began) / CLOCKS_PER_SEC / CALLS);
}`

func BenchmarkExportedChoice(b *testing.B) {
	oracle, err := filepath.Abs("../../examples/oracles/srad.csv.gz")
	f := newFixture(b, "main.c", choiceTimer)
	f.must(err)
	f.learn("--oracle", oracle, "--choose", "device")
	f.expect(exitDone, "export", "--format", "c", "-o", "choice.c")
	for b.Loop() {
		c := f.startProgram("sh", "-c", "cc -O2 main.c choice.c && ./a.out")
		c.status()
		nanoseconds, err := strconv.ParseFloat(c.stdout.String(), 64)
		f.must(err)
		b.ReportMetric(nanoseconds, "ns/choice")
	}
}
