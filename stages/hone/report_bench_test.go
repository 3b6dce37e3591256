package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hone/events"
	"hone/events/archive"
	"hone/events/space"
	"hone/modeler/stats"
	"hone/stages/project"
)

// widen copies a run, with flags added up to so many parameters. A dozen of them matter.
func (f *fixture) widen(path string, params int) string {
	wide := filepath.Join(f.notes, "wide.hone")
	file, err := archive.Continue(wide + ".partial")
	f.must(err)
	rng := rand.New(rand.NewPCG(3, 4))
	var added []float64
	f.must(project.Run{Path: path}.Read(func(e events.Event) error {
		switch body := e.Body.(type) {
		case *events.Started:
			body.Settings.Job = events.JobTune
			for spec := &body.Experiment.Space; len(spec.Params) < params; {
				flag := fmt.Sprint("-fflag-", len(spec.Params))
				spec.Params = append(spec.Params, space.Param{Name: flag, Group: "flags", Kind: space.Text, Labels: []string{"", flag}, Values: space.Indexes(2), ToBuild: true})
			}
		case *events.Request:
			var loss float64
			for len(body.Config) < params {
				on := float64(rng.IntN(2))
				if body.Config = append(body.Config, on); len(body.Config) > params-12 {
					loss += on / 10
				}
			}
			added = append(added, loss)
		case *events.Estimate:
			for i := range body.Trials {
				body.Trials[i].Loss += added[body.Trials[i].Trial]
			}
		}
		return file.Add(e)
	}))
	f.must(file.Seal(wide))
	f.must(file.Close())
	return wide
}

func BenchmarkReportAMillionSamples(b *testing.B) {
	for _, shape := range []struct{ trials, perRound, params int }{{10_000, 100, 500}, {100_000, 1, 30}, {100_000, 1, 500}} {
		b.Run(fmt.Sprintf("trials=%d/round=%d/params=%d", shape.trials, shape.perRound, shape.params), func(b *testing.B) {
			f := newFixture(b)
			run, page := f.widen(f.writeLongRun(shape.trials, shape.perRound), shape.params), filepath.Join(f.notes, "report.html")
			for b.Loop() {
				state := f.expect(exitDone, "report", run, "-o", page).ProcessState
				info, err := os.Stat(page)
				f.must(err)
				b.ReportMetric(float64(info.Size())/1e6, "page-MB")
				b.ReportMetric((state.UserTime() + state.SystemTime()).Seconds(), "cpu-s")
			}
		})
	}
}

// BenchmarkTimingsBesideAServedReport records a program of a millisecond or two
// with and without a served report, in turns. It gives the ratio of the median samples.
func BenchmarkTimingsBesideAServedReport(b *testing.B) {
	f := newFixture(b, "hone.toml", "[run]\ncommand = 'awk \"BEGIN { for (i = 0; i < 50000; i++) sum += i; print sum }\"'\nparams.x = { min = 1, max = 40 }")
	var ratios []float64
	var cpu, wall float64
	for b.Loop() {
		medians := map[bool]float64{}
		for _, served := range []bool{len(ratios)%2 == 0, len(ratios)%2 != 0} {
			f.must(os.RemoveAll(filepath.Join(f.dir, ".hone")))
			began, recording := time.Now(), f.start("record", "--samples", "20")
			var server *call
			if f.awaitSamples(1); served {
				server, _ = f.serveReport()
			}
			if recording.status() != exitDone {
				b.Fatal(&recording.stderr)
			}
			if served {
				server.kill()
				cpu, wall = cpu+(server.ProcessState.UserTime()+server.ProcessState.SystemTime()).Seconds(), wall+time.Since(began).Seconds()
			}
			var values []float64
			for _, sample := range bodies[*events.Sample](f.log()) {
				values = append(values, sample.Value)
			}
			medians[served] = stats.Median(values)
		}
		ratios = append(ratios, math.Log(medians[true]/medians[false]))
	}
	slowdown := stats.Summarize(ratios).Difference()
	b.ReportMetric(100*slowdown.Estimate, "%slower")
	b.ReportMetric(200*slowdown.Error, "±%")
	b.ReportMetric(100*cpu/wall, "%core")
}
