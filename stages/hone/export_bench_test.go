package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"

	"gonum.org/v1/gonum/stat"

	"hone/events"
	"hone/events/archive"
	"hone/events/space"
)

// writeLongRun stores a million samples of ten parameters, in rounds of equal length.
func (f *fixture) writeLongRun(trials, perRound int) string {
	path := filepath.Join(f.notes, "long.hone")
	file, err := archive.Continue(path + ".partial")
	f.must(err)
	add := func(body events.Body) {
		f.must(file.Add(events.Event{Seq: file.Count() + 1, Time: 1.8e18 + int64(file.Count())*1234567, Body: body}))
	}
	params := []space.Param{{Name: "opt", Kind: space.Text, Labels: []string{"-O2", "-O3"}}, {Name: "fused", Kind: space.Bool}, {Name: "ratio", Kind: space.Real}}
	for i := range 7 {
		params = append(params, space.Param{Name: fmt.Sprint("tile", i), Kind: space.Int})
	}
	add(&events.Started{Run: "1-abcdef", Experiment: events.Experiment{
		Space: space.Spec{Params: params}, Build: events.BuildStep{Command: "make"}, Run: events.RunStep{Objective: events.WallTime},
	}})
	add(&events.Session{Host: "example"})
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range trials {
		config := space.Config{float64(rng.IntN(2)), float64(rng.IntN(2)), float64(rng.IntN(1000)) / 1000}
		for range 7 {
			config = append(config, float64(rng.IntN(256)))
		}
		add(&events.Request{Trial: trial, Config: config, Phase: events.PhaseSearch})
		add(&events.Built{Trial: trial, Status: events.OK, Seconds: rng.Float64(), Identity: fmt.Sprintf("%064x", trial), Artifacts: []string{fmt.Sprintf("%064x", trial)}})
	}
	for id := range 1_000_000 / perRound {
		round, estimate := &events.Round{Round: id, Phase: events.PhaseSearch}, &events.Estimate{Round: id, Noise: 0.01}
		for slot := range perRound {
			round.Passes = append(round.Passes, (id*perRound+slot)%trials)
		}
		add(round)
		for slot, trial := range round.Passes {
			seconds := float64(1e8+rng.IntN(1e8)) / 1e9
			add(&events.Sample{Round: id, Slot: slot, Trial: trial, Status: events.OK, Value: seconds, Wall: seconds, CPU: float64(rng.IntN(1e5)) / 1e6})
			estimate.Trials = append(estimate.Trials, events.TrialEstimate{Trial: trial, Status: events.OK, Loss: math.Log(seconds), Count: 1})
		}
		add(estimate)
	}
	f.must(file.Seal(path))
	f.must(file.Close())
	return path
}

func BenchmarkExportAMillionSamples(b *testing.B) {
	for _, shape := range []struct{ trials, perRound int }{{10_000, 100}, {100_000, 1}} {
		b.Run(fmt.Sprintf("trials=%d/round=%d", shape.trials, shape.perRound), func(b *testing.B) {
			f := newFixture(b)
			run := f.writeLongRun(shape.trials, shape.perRound)
			for _, format := range []string{"csv", "jsonl", "parquet", "t4", "benchstat"} {
				b.Run(format, func(b *testing.B) {
					for b.Loop() {
						state := f.expect(exitDone, "export", run, "--format", format, "-o", filepath.Join(f.notes, "export")).ProcessState
						peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
						if runtime.GOOS == "linux" {
							peak *= 1024
						}
						b.ReportMetric(peak/1e6, "peak-MB")
						b.ReportMetric((state.UserTime() + state.SystemTime()).Seconds(), "cpu-s")
					}
				})
			}
		})
	}
}

// BenchmarkTimingsBesideAFollower records a program of a millisecond or two with
// and without a follower, in turns. It reports the ratio of the median samples.
func BenchmarkTimingsBesideAFollower(b *testing.B) {
	f := newFixture(b, "hone.toml", "[run]\ncommand = 'awk \"BEGIN { for (i = 0; i < 50000; i++) sum += i; print sum }\"'\nparams.x = [1, 2]")
	var ratios []float64
	var cpu, wall float64
	for b.Loop() {
		medians := map[bool]float64{}
		for _, followed := range []bool{len(ratios)%2 == 0, len(ratios)%2 != 0} {
			var follower *call
			if followed {
				follower = f.start("events", "--next")
			}
			f.expect(exitDone, "record", "--new", "--samples", "100")
			log := f.log()
			if followed && follower.status() == exitDone {
				cpu += (follower.ProcessState.UserTime() + follower.ProcessState.SystemTime()).Seconds()
				wall += float64(log[len(log)-1].Time-log[0].Time) / 1e9
			}
			var values []float64
			for _, sample := range bodies[*events.Sample](log) {
				values = append(values, sample.Value)
			}
			medians[followed] = slices.Sorted(slices.Values(values))[len(values)/2]
		}
		ratios = append(ratios, math.Log(medians[true]/medians[false]))
	}
	mean, deviation := stat.MeanStdDev(ratios, nil)
	b.ReportMetric(100*mean, "%slower")
	b.ReportMetric(100*2*stat.StdErr(deviation, float64(len(ratios))), "±%")
	b.ReportMetric(100*cpu/wall, "%core")
}
