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

// decisionTime simulates a search of so many parameters up to a number of
// observations, and returns the time of each whole decision near the end.
func decisionTime(b *testing.B, strategy string, params, observations int) time.Duration {
	var spec space.Spec
	for i := range params {
		spec.Params = append(spec.Params, integers(fmt.Sprint("p", i), 1, float64(2+i%3*30)))
	}
	world := &synthetic{noise: 0.02, rng: rand.New(rand.NewPCG(1, 2)), truth: func(c space.Config) float64 {
		return 1 + math.Abs(math.Log(c[1]/12)) + math.Abs(math.Log(c[2]/c[4])) + c[0]/10
	}}
	started := &events.Started{Settings: events.Settings{Job: events.JobSearch, Strategy: strategy}, Experiment: events.Experiment{Space: spec}}
	started.Experiment.Build.Command = "simulated"
	var simulation Simulation
	var began time.Time
	decisions := 0
	err := simulation.Run(started, &events.Session{Capacity: events.Capacity{Runners: 1}}, world, func(e events.Event) bool {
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
		for _, params := range []int{10, 200, 500} {
			for _, observations := range []int{200, 5000} {
				b.Run(fmt.Sprintf("%s/params=%d/observations=%d", strategy, params, observations), func(b *testing.B) {
					var each time.Duration
					for b.Loop() {
						each = decisionTime(b, strategy, params, observations)
					}
					b.ReportMetric(each.Seconds()*1000, "ms/decision")
				})
			}
		}
	}
}
