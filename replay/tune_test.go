package replay

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hone/events"
	"hone/events/space"
	"hone/stages"
)

// A synthetic world has a known truth, under noise and drift.
type synthetic struct {
	// truth gives a configuration's time, or 0 if it crashes.
	truth func(space.Config) float64
	noise float64
	// drift scales the n-th sample.
	drift func(n int) float64
	// coldStart is added to each configuration's first run.
	coldStart float64
	// slowdowns names the hosts, if there are several.
	slowdowns map[string]float64
	// live, if set, lists the parameters that change what is built.
	live []int
	// size, if set, gives a second objective.
	size  func(space.Config) float64
	rng   *rand.Rand
	taken int
}

func (w *synthetic) Build(trial *events.Trial) *events.Built {
	built := &events.Built{Trial: trial.ID, Status: events.OK, Seconds: 1}
	for _, param := range w.live {
		built.Identity += fmt.Sprint(trial.Config[param], " ")
	}
	return built
}

func (w *synthetic) Sample(trial *events.Trial, sample *events.Sample) {
	value := w.truth(trial.Config) * math.Exp(w.noise*w.rng.NormFloat64())
	if trial.Status == "" && (trial.ID > 0 || sample.Warmup) {
		value += w.coldStart
	}
	if sample.Host != "" {
		value *= w.slowdowns[sample.Host]
	}
	if w.taken++; w.drift != nil {
		value *= w.drift(w.taken)
	}
	if sample.Status, sample.Value, sample.Wall = events.OK, value, value; value == 0 {
		sample.Status = events.Crashed
	} else if w.size != nil {
		sample.Others = []float64{w.size(trial.Config)}
	}
}

// A tuning is a simulated run of the tune job.
type tuning struct {
	spec     space.Spec
	world    synthetic
	limits   events.Limits
	strategy string
	workers  int
}

type tuned struct {
	Summary
	log []events.Event
	now float64
}

func (c tuning) run(t *testing.T, seed uint64) *tuned {
	t.Helper()
	started := &events.Started{Logic: stages.Logic, Settings: events.Settings{Job: events.JobTune, Strategy: c.strategy, Seed: seed}}
	started.Experiment = events.Experiment{Space: c.spec, Run: events.RunStep{Objective: events.Metric}}
	if c.world.live != nil {
		started.Experiment.Build.Command = "simulated"
	}
	if c.world.size != nil {
		started.Experiment.Run.Others = []events.Goal{{Objective: events.ArtifactSize}}
	}
	session := &events.Session{Platform: stages.Platform(), Limits: c.limits, Capacity: events.Capacity{Runners: max(c.workers, len(c.world.slowdowns), 1), Builders: 1}}
	session.Capacity.Hosts = slices.Sorted(maps.Keys(c.world.slowdowns))
	c.world.rng = rand.New(rand.NewPCG(seed, 99))
	var simulation Simulation
	result := &tuned{}
	err := simulation.Run(started, session, &c.world, func(e events.Event) bool {
		result.log = append(result.log, e)
		return result.Fold(e) == nil
	})
	if result.now = simulation.Now; err != nil || result.Finished == nil {
		t.Fatalf("seed %d did not finish: %v", seed, err)
	}
	return result
}

func (r *tuned) best() space.Config { return r.Trials[r.Finished.Best].Config }

func (r *tuned) source(deliver func(events.Event) error) error {
	for _, e := range r.log {
		if err := deliver(e); err != nil {
			return err
		}
	}
	return nil
}

func integers(name string, low, high float64) space.Param {
	return space.Param{Name: name, Kind: space.Int, Min: low, Max: high, Step: 1, Default: low, ToRun: true}
}

func variants(count float64) space.Spec {
	return space.Spec{Params: []space.Param{integers("variant", 0, count-1)}}
}

func flat(space.Config) float64 { return 1 }

func TestDriftGivesNoFalseGain(t *testing.T) {
	skipIfShort(t)
	for name, drift := range map[string]func(int) float64{
		"speeding up":  func(n int) float64 { return 1 - 0.2*float64(n)/300 },
		"slowing down": func(n int) float64 { return 1 + 0.2*float64(n)/300 },
		"early step":   func(n int) float64 { return 1 - 0.2*float64(min(n/20, 1)) },
		"waves":        func(n int) float64 { return 1 + 0.1*math.Sin(float64(n)/10) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			claims := 0
			for seed := range uint64(200) {
				r := tuning{spec: variants(50), world: synthetic{truth: flat, noise: 0.02, drift: drift}, limits: events.Limits{Samples: 300}}.run(t, seed)
				if r.Finished.Outcome != events.Tie {
					claims++
				} else if r.Finished.Best != 0 || r.Samples > 300 {
					t.Fatalf("a tie names trial %d after %d samples", r.Finished.Best, r.Samples)
				}
			}
			if t.Logf("%d of 200 runs claim a gain", claims); claims > 10 {
				t.Fail()
			}
		})
	}
}

func TestASmallGainIsFoundAndConfirmed(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	found, covered := 0, 0
	for seed := range uint64(200) {
		fast := float64(1 + seed%49)
		truth := func(c space.Config) float64 {
			if c[0] == fast {
				return 1 / 1.05
			}
			return 1
		}
		r := tuning{spec: variants(50), world: synthetic{truth: truth, noise: 0.02}, limits: events.Limits{Samples: 300}}.run(t, seed)
		if r.Finished.Outcome == events.Better && r.best()[0] == fast && r.Samples <= 300 {
			found++
			if speedup := r.Finished.Verdict.Speedup; speedup.Low <= 1.05 && 1.05 <= speedup.High {
				covered++
			}
		}
	}
	if t.Logf("%d of 200 runs confirm it, and %d intervals cover the truth", found, covered); found < 180 || covered < found*95/100 {
		t.Fail()
	}
}

func TestAGainUnderOnePercentIsATie(t *testing.T) {
	truth := func(c space.Config) float64 { return 1 - 0.008*c[0] }
	if r := (tuning{spec: variants(2), world: synthetic{truth: truth}}).run(t, 1); r.Finished.Outcome != events.Tie {
		t.Errorf("got %+v", r.Finished)
	}
}

func TestPlantedFlagsAreRecovered(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	var spec space.Spec
	for i := range 100 {
		spec.Params = append(spec.Params, integers(fmt.Sprint("flag", i), 0, 1))
	}
	planted := []int{7, 48, 93}
	truth := func(c space.Config) float64 { return math.Pow(0.9, c[7]+c[48]+c[93]) }
	for seed := range uint64(3) {
		r := tuning{spec: spec, world: synthetic{truth: truth, noise: 0.005}, limits: events.Limits{Evaluations: 200}}.run(t, seed)
		if got := r.best().Differences(r.Baseline().Config); !slices.Equal(got, planted) || len(r.Trials) > 200 {
			t.Errorf("seed %d kept the flags %v after %d configurations", seed, got, len(r.Trials))
		}
	}
}

func TestFiftyFailuresInARow(t *testing.T) {
	crashes := 0
	truth := func(c space.Config) float64 {
		if c[0] == 0 {
			return 2
		}
		if crashes++; crashes <= 50 {
			return 0
		}
		return 1
	}
	r := tuning{spec: variants(1000), world: synthetic{truth: truth, noise: 0.01}, limits: events.Limits{Evaluations: 70}}.run(t, 1)
	if r.Finished.Outcome != events.Better || r.Failures[events.Crashed] != 50 {
		t.Errorf("got %+v after %v", r.Finished, r.Failures)
	}
}

func TestEveryStrategyTriesEachValidPointOnceAndStops(t *testing.T) {
	spec := space.Spec{Params: []space.Param{integers("tile", 1, 12), integers("unroll", 1, 12)}, Constraints: []string{"tile % unroll == 0"}}
	truth := func(c space.Config) float64 { return 1 + math.Abs(c[0]-8) + math.Abs(c[1]-4) }
	for _, strategy := range events.Strategies {
		for _, workers := range []int{1, 5} {
			r := tuning{spec: spec, world: synthetic{truth: truth, noise: 0.01}, strategy: strategy, workers: workers}.run(t, 1)
			tried := map[string]bool{}
			for _, trial := range r.Trials {
				if tried[trial.Config.Key()] = true; math.Mod(trial.Config[0], trial.Config[1]) != 0 {
					t.Errorf("%s tried %v", strategy, trial.Config)
				}
			}
			if len(tried) != 35 || len(r.Trials) != 35 || !slices.Equal(r.best(), space.Config{8, 4}) {
				t.Errorf("%s with %d workers: %d trials, %d distinct, best %v", strategy, workers, len(r.Trials), len(tried), r.best())
			}
			if _, err := Verify(r.source); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestConfirmationFitsTheBudget(t *testing.T) {
	truth := func(c space.Config) float64 { return 2 - c[0]/10_000 }
	for _, budget := range []float64{45, 300} {
		r := tuning{spec: variants(10_000), world: synthetic{truth: truth, noise: 0.01}, limits: events.Limits{Seconds: budget}}.run(t, 1)
		if r.Finished.Outcome != events.Better || r.now > budget || r.now < budget*0.6 {
			t.Errorf("budget %v: %+v after %v s", budget, r.Finished, r.now)
		}
	}
	r := tuning{spec: variants(10), world: synthetic{truth: truth}, limits: events.Limits{Seconds: 10}}.run(t, 1)
	if r.Finished.Outcome != events.Failed || !strings.Contains(r.Finished.Reason, "no room") {
		t.Errorf("a budget too small to search gave %+v", r.Finished)
	}
}

func TestAnOutlierIsFlaggedAndKept(t *testing.T) {
	truth := func(c space.Config) float64 { return 2 - c[0] }
	spike := func(n int) float64 {
		if n == 20 {
			return 1.5
		}
		return 1
	}
	r := tuning{spec: variants(2), world: synthetic{truth: truth, noise: 0.002, drift: spike}}.run(t, 1)
	var samples []*events.Sample
	flagged := false
	for _, e := range r.log {
		switch body := e.Body.(type) {
		case *events.Sample:
			samples = append(samples, body)
		case *events.Estimate:
			flagged = flagged || len(samples) >= 20 && body.Round == samples[19].Round && slices.Contains(body.Outliers, samples[19].Slot)
		}
	}
	if !flagged || samples[19].Status != events.OK {
		t.Errorf("the spike %+v is not flagged", samples[19])
	}
}

func TestVerifyFindsTheFirstChangedDecision(t *testing.T) {
	r := tuning{spec: variants(20), world: synthetic{truth: flat, noise: 0.02}}.run(t, 1)
	for i, e := range r.log {
		if sample, isSample := e.Body.(*events.Sample); isSample && sample.Trial == 3 {
			sample.Value *= 1.001
			want := fmt.Sprintf("event %d (estimate of the statistician) does not replay", i+2)
			if _, err := Verify(r.source); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "platforms") {
				t.Errorf("got %v, want %s", err, want)
			}
			break
		}
	}
	r.log[1].Body.(*events.Session).Platform = "another"
	if _, err := Verify(r.source); err == nil || !strings.Contains(err.Error(), "Floating point differs between platforms") {
		t.Errorf("got %v", err)
	}
}

func TestASlowerTwinBiasesNothing(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	found, claims := 0, 0
	for seed := range uint64(100) {
		fast := float64(1 + seed%49)
		c := tuning{spec: variants(50), limits: events.Limits{Samples: 350}}
		c.world = synthetic{truth: flat, noise: 0.02, slowdowns: map[string]float64{"a": 1.4, "b": 1, "c": 1.15}}
		if c.run(t, seed).Finished.Outcome != events.Tie {
			claims++
		}
		c.world.truth = func(c space.Config) float64 {
			if c[0] == fast {
				return 0.9
			}
			return 1
		}
		if r := c.run(t, seed); r.Finished.Outcome == events.Better && r.best()[0] == fast && math.Abs(r.Finished.Verdict.Speedup.Estimate*0.9-1) < 0.03 {
			found++
		}
	}
	if t.Logf("of 100 runs, %d claim a false gain and %d find a true one", claims, found); claims > 5 || found < 95 {
		t.Fail()
	}
}

func TestASlowFirstRunHidesNoWinner(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		fast := float64(30 + seed)
		truth := func(c space.Config) float64 {
			if c[0] == fast {
				return 0.9
			}
			return 1 + c[0]/1000
		}
		r := tuning{spec: variants(50), world: synthetic{truth: truth, noise: 0.003, coldStart: 0.2}, strategy: events.StrategyExhaustive}.run(t, seed)
		if r.best()[0] != fast {
			t.Errorf("seed %d: got %v, want %v", seed, r.best(), fast)
		}
	}
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it simulates many runs")
	}
}
