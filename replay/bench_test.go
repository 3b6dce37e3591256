package replay

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"hone/events"
	"hone/events/space"
)

// decisionTime simulates a search of so many parameters, which are mixed or all
// switches, up to a number of observations. It returns the time of each whole
// decision near the end.
func decisionTime(b *testing.B, strategy string, params int, switches bool, observations int) time.Duration {
	var spec space.Spec
	for i := range params {
		values := 2 + i%3*30
		if switches {
			values = 2
		}
		spec.Params = append(spec.Params, integers(fmt.Sprint("p", i), 1, float64(values)))
	}
	world := &synthetic{noise: 0.02, rng: rand.New(rand.NewPCG(1, 2)), truth: func(c space.Config) float64 {
		return 1 + math.Abs(math.Log(c[1]/12)) + math.Abs(math.Log(c[2]/c[4])) + c[0]/10
	}}
	started := &events.Started{Settings: events.Settings{Job: events.JobSearch, Strategy: strategy}, Experiment: events.Experiment{Space: spec}}
	started.Experiment.Build.Command = "simulated"
	session := &events.Session{Capacity: events.Capacity{Runners: 1}}
	if switches { // only a tuning uses the model of flags
		started.Settings.Job, session.Limits.Evaluations = events.JobTune, 2*observations
	}
	var simulation Simulation
	var began time.Time
	decisions := 0
	err := simulation.Run(started, session, world, func(e events.Event) bool {
		if len(simulation.Ledger.Trials) < observations*9/10 {
			began = time.Now()
			return true
		}
		// A model's decision may cover several configurations.
		_, isShortlist := e.Body.(*events.Shortlist)
		if _, isRequest := e.Body.(*events.Request); isShortlist && strategy == events.StrategyModel || isRequest && strategy != events.StrategyModel {
			decisions++
		}
		return len(simulation.Ledger.Trials) < observations*11/10
	})
	if err != nil {
		b.Fatal(err)
	}
	return time.Since(began) / time.Duration(decisions)
}

func BenchmarkDecision(b *testing.B) {
	for _, strategy := range []string{events.StrategyModel, events.StrategyRandom} {
		for _, size := range []struct {
			kind  string
			count int
		}{{"params", 10}, {"params", 200}, {"params", 500}, {"switches", 500}} {
			for _, observations := range []int{200, 5000} {
				b.Run(fmt.Sprintf("%s/%s=%d/observations=%d", strategy, size.kind, size.count, observations), func(b *testing.B) {
					var each time.Duration
					for b.Loop() {
						each = decisionTime(b, strategy, size.count, size.kind == "switches", observations)
					}
					b.ReportMetric(each.Seconds()*1000, "ms/decision")
				})
			}
		}
	}
}
