package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"hone/events"
	"hone/modeler/quality"
	"hone/replay"
)

// surface is an oracle of run times, in the given unit, that fails where x and y are both large.
func surface(unit float64) string {
	rng, table := rand.New(rand.NewPCG(1, 2)), "x,y,kind,build_s,time_s_1,time_s_2,time_s_3\n"
	for _, cell := range rng.Perm(800) {
		x, y, kind := 1+cell%20, 1+cell/20%20, cell/400
		table += fmt.Sprintf("%d,%d,%c,%g", x, y, 'a'+kind, unit*(1+float64(y)/4))
		for range 3 {
			if table += ","; x+y < 36 {
				table += fmt.Sprint(unit * surfaceAt(x, y, kind) * math.Exp(0.02*rng.NormFloat64()))
			}
		}
		table += "\n"
	}
	return table
}

func surfaceAt(x, y, kind int) float64 { return math.Sqrt(float64(x)) * float64(1+kind+y/11) }

// island is a map on which gpu wins for large inputs, and in a disc among the small ones.
func island() string {
	rng, table := rand.New(rand.NewPCG(3, 4)), "n,m,device"
	for i := range 10 {
		table += fmt.Sprintf(",time_s_%d", i+1)
	}
	for cell := range 1600 {
		n, m := float64(1+cell%40), float64(1+cell/40)
		for device, value := range []float64{40 + n + m, (70 + (n+m)/2) * (1 - 0.45*math.Exp(-((n-10)*(n-10)+(m-20)*(m-20))/60))} {
			table += fmt.Sprintf("\n%v,%v,%s", n, m, []string{"serial", "gpu"}[device])
			for range 10 {
				table += fmt.Sprintf(",%.4g", value*math.Exp(0.01*rng.NormFloat64()))
			}
		}
	}
	return table
}

// wantSameInC compares the exported model of the surface with what predict gave for three points.
func (f *fixture) wantSameInC(predicted []string) {
	f.Helper()
	f.write("main.c", f.expect(exitDone, "export", "--format", "c").stdout.String()+`#include <stdio.h>
		int main(void) { printf("%.10g %.10g %.10g", predict_seconds(4, 5, "a"), predict_seconds(9, 16, "b"), predict_seconds(5, 5, "c")); }`)
	c := f.startProgram("sh", "-c", "cc -Wall -Wextra -Werror main.c -lm && ./a.out")
	if c.status() != 0 || c.stdout.String() != strings.Join(predicted, " ") {
		f.Errorf("C gives %s and predict %v\n%s", &c.stdout, predicted, &c.stderr)
	}
}

func TestLearnsRunTimeFromAnOracle(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	var predictions [][]string
	for _, unit := range []float64{1, 1.0 / 1024} {
		f := newFixture(t, "oracle.csv", surface(unit))
		budget := 600 * unit
		result := f.learn("--oracle", "oracle.csv", "--budget", fmt.Sprint(budget, "s"))
		paid := 0.0
		for _, e := range f.log() {
			if built, is := e.Body.(*events.Built); is {
				paid += built.Seconds
			} else if sample, is := e.Body.(*events.Sample); is {
				paid += sample.Wall
			}
		}
		if paid > budget || paid < 0.9*budget || !result.Refitted || result.Quality[quality.LogRMSE].Estimate > 0.25 {
			t.Errorf("%v s of %v gave %+v", paid, budget, result)
		}
		predicted, said := f.predict("x,y,kind\n4,5,a\n9,16,b\n5,5,c\n")
		f.wantText(said, "line 4 is outside what was learned: kind")
		f.wantSameInC(predicted)
		for i, want := range []float64{surfaceAt(4, 5, 0), surfaceAt(9, 16, 1)} {
			got, _ := strconv.ParseFloat(predicted[i], 64)
			if predicted[i] = fmt.Sprintf("%.2g", got/unit); math.Abs(got/unit/want-1) > 0.2 {
				t.Errorf("predicted %v, want %v", got, want*unit)
			}
		}
		predictions = append(predictions, append(predicted[:2], fmt.Sprint(result.Evaluations)))
	}
	if fmt.Sprint(predictions[0]) != fmt.Sprint(predictions[1]) {
		t.Errorf("the unit of time matters: %v", predictions)
	}
}

func TestThePublishedStrategiesSampleAsPublished(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for strategy, holds := range map[string]func(first, later []int) bool{
		"one-sample": func(first, later []int) bool { return first[1] == 1 && later[1] == 1 },
		"fixed":      func(first, later []int) bool { return first[0] == 3 && later[0] == 3 },
		"sequential": func(first, later []int) bool { return first[0] == 3 && later[0] == 1 && later[1] > 1 },
	} {
		t.Run(strategy, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, "oracle.csv", surface(1))
			result := f.learn("--oracle", "oracle.csv", "--strategy", strategy, "--particles", "50", "--observations", "3", "--evaluations", "120")
			samples, log := map[int]int{}, f.log()
			rounds := bodies[*events.Round](log)
			for _, sample := range bodies[*events.Sample](log) {
				if rounds[sample.Round].Phase == events.PhaseLearn && sample.Status == events.OK {
					samples[sample.Trial]++
				}
			}
			// These hold the fewest and the most samples of a configuration.
			first, later := []int{99, 0}, []int{99, 0}
			for trial, count := range samples {
				span := later
				if trial < events.SeedCases {
					span = first
				}
				span[0], span[1] = min(span[0], count), max(span[1], count)
			}
			if !holds(first, later) || result.Quality[quality.LogRMSE].Estimate > 0.45 {
				t.Errorf("%v samples at first and %v later gave %+v", first, later, result)
			}
		})
	}
}

type comparison struct {
	Results []replay.LearningScore
	Unseen  []replay.StrangerScore `json:"unseen_programs"`
}

func (f *fixture) compareLearners(args ...string) (result comparison) {
	f.Helper()
	f.must(json.Unmarshal([]byte(f.expect(exitDone, append([]string{"compare", "--json"}, args...)...).stdout.String()), &result))
	return result
}

func TestActiveLearningFindsAnIslandSooner(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	f := newFixture(t, "map.csv", island())
	args := []string{"map.csv", "--choose", "device", "--strategy", "model", "--strategy", "committee", "--strategy", "random", "--evaluations", "80"}
	scores := f.compareLearners(append(args, "--seeds", "3")...).Results
	ours, passive := scores[0], scores[2]
	if speedup := ours.Speedups[replay.Cases]; !speedup.Ahead || speedup.Ratio < 1.5 || ours.Final[quality.Kappa].Median < 0.85 || passive.Spent[replay.Cases].Median != 80 {
		t.Errorf("got %+v and %+v, against %+v", speedup, ours.Final, passive.Final)
	}
	f.learn("--oracle", "map.csv", "--choose", "device", "--evaluations", "100")
	f.wantPredictions("n,m\n10,20\n25,5\n38,38\n", "gpu", "serial", "gpu")
	f.wantText(&f.expect(exitDone, "compare", "map.csv", "--choose", "device", "--strategy", "committee-explore", "--strategy", "random", "--evaluations", "20", "--seeds", "1").stdout,
		"Mean kappa after so many cases", "committee-explore reaches")
	f.wantText(&f.expect(exitBadInput, "compare", "map.csv", "--choose", "devise").stderr, `no parameter "devise"`)
	f.wantText(&f.expect(exitBadInput, "compare", "map.csv", "--learn", "--within", "5").stderr, "--within does not apply")
}

// twoKinds is a recorded suite. Unrolling helps the programs that load much and harms the others.
func twoKinds(programs int) (times, counters string) {
	times, counters = "program,unroll,a,b,c,time_s\n", "program,instructions,noise,loads,absent\n"
	for program := range programs {
		counters += fmt.Sprintf("p%d,1000,%d,%d,\n", program, program*7%5, 100+400*(program%2)+program)
		for setting := range 16 {
			times += fmt.Sprintf("p%d,%d,%d,%d,%d,%v\n", program, setting&1, setting>>1&1, setting>>2&1, setting>>3,
				(1+0.02*float64(setting>>1))*math.Pow([]float64{1.5, 0.6}[program%2], float64(setting&1)))
		}
	}
	return times, counters
}

func TestASuiteIsComparedAtBothCosts(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	times, counters := twoKinds(12)
	f := newFixture(t, "suite/times.csv", times, "suite/counters.csv", counters)
	result := f.compareLearners("suite", "--strategy", "model", "--strategy", "abrr", "--strategy", "random", "--seeds", "2", "--evaluations", "100")
	passive, unseen := result.Results[2], result.Unseen[0]
	if passive.Spent[replay.ThesisCost].Median < 2*passive.Spent[replay.Cost].Median || result.Results[0].Final[quality.Accuracy].Median < 0.9 {
		t.Errorf("got %+v and %+v", passive.Spent, result.Results[0].Final)
	}
	if best := math.Sqrt(1 / 0.6); math.Abs(unseen.Perfect-best) > 1e-9 || unseen.First < 0.95*best || unseen.Fixed > 1.06 {
		t.Errorf("got %+v", unseen)
	}
	f.learn("--oracle", "suite", "--evaluations", "60")
	f.write("suite/counters.csv", strings.Replace(counters, "p3,", "q3,", 1))
	f.wantText(&f.expect(exitBadInput, "compare", "suite").stderr, "no row for p3")
}
