package export

import (
	"strings"
	"testing"

	"hone/events"
	"hone/events/space"
	"hone/modeler/heuristic"
	"hone/modeler/quality"
	"hone/replay/table"
)

// script is an unfinished run on two hosts, with an outlier, a reading and models.
var script = []events.Body{
	&events.Started{Run: "1-abcdef", Settings: events.Settings{Job: events.JobLearn}, Experiment: events.Experiment{
		Space: space.Spec{Params: []space.Param{{Name: "name", Kind: space.Text, Labels: []string{"a b/c-8"}}}, Inputs: []space.Param{{Name: "n", Kind: space.Int, Values: []float64{-5}}}},
		Build: events.BuildStep{Command: "make"}, Run: events.RunStep{Objective: events.WallTime},
	}},
	&events.Session{Host: "head"},
	&events.Shortlist{Absorbed: 3, Quality: 0.5},
	&events.Request{Config: space.Config{0}, Phase: events.PhaseBaseline},
	&events.Claim{By: events.Compiler, Host: "builder"},
	&events.Built{Status: events.OK, Seconds: 10, Identity: "f00"},
	&events.Round{Phase: events.PhaseLearn, Passes: []int{0, 0, 0}, Warmups: 1},
	&events.Sample{Status: events.OK, Warmup: true, Value: 1, Wall: 1},
	&events.Sample{Slot: 1, Status: events.OK, Value: 2, Wall: 2, Host: "runner", Reading: &events.Reading{
		Source: "perf", Counts: []events.Count{{Name: "misses"}, {Name: "stalls", Missing: true}}, Divisor: events.Count{Name: "instructions", Value: 100},
	}},
	&events.Sample{Slot: 2, Status: events.Skipped},
	&events.Estimate{Outliers: []int{1}, Trials: []events.TrialEstimate{{Status: events.OK}}},
	&events.Model{},
	&events.Model{Tree: &heuristic.Tree{}, Trained: 4, Tested: 2, Quality: quality.Report{{Name: "accuracy", Value: 0.5, High: 1}, {Name: "kappa"}}},
}

// growing returns a run that has more events each time that it is read.
func growing(bodies []events.Body, lengths ...int) []Source {
	return []Source{func(_ []events.Kind, deliver func(events.Event) error) error {
		log := bodies[:lengths[0]]
		if len(lengths) > 1 {
			lengths = lengths[1:]
		}
		for i, body := range log {
			if err := deliver(events.Event{Seq: uint64(i + 1), Body: body}); err != nil {
				return err
			}
		}
		return nil
	}}
}

func asCSV(t *testing.T, name string, runs []Source) string {
	var out strings.Builder
	if err := WriteTable(&out, name, table.Formats["csv"], runs); err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(out.String(), `"1970-01-01T00:00:00.000000Z"`, "T")
}

func TestEachTableOfAScriptedRun(t *testing.T) {
	want := map[string]string{
		"samples": `run,seq,trial,phase,name,input,status,value,unit,warmup,outlier,goal,wall_s,cpu_s,peak_bytes,build_s,host,detail,objective,logged_at,round_id,pass_id,trial_status,twin_trials,n
1-abcdef,8,0,learn,a b/c-8,n=-5,ok,1,s,true,false,minimize,1,,,10,head,,wall,T,0,0,ok,,-5
1-abcdef,9,0,learn,a b/c-8,n=-5,ok,2,s,false,true,minimize,2,,,10,runner,,wall,T,0,1,ok,,-5
`,
		"builds": `run,seq,trial,phase,name,status,build_s,cached,identity,measured_as,host,detail,logged_at
1-abcdef,6,0,baseline,a b/c-8,ok,10,false,f00,0,builder,,T
`,
		"models": `run,seq,model,trained,tested,samples,spent_s,measure,value,low,high,logged_at
1-abcdef,3,shortlist,3,0,0,0,rank_correlation,0.5,,,T
1-abcdef,12,none,0,0,2,13,,,,,T
1-abcdef,13,tree,4,2,2,13,accuracy,0.5,0.0,1.0,T
1-abcdef,13,tree,4,2,2,13,kappa,0.0,0.0,0.0,T
`,
		"readings": `run,seq,trial,phase,param.name,warmup,source,name,value,divisor_name,divisor,n
1-abcdef,9,0,learn,a b/c-8,false,perf,misses,0.0,instructions,100.0,-5
1-abcdef,9,0,learn,a b/c-8,false,perf,stalls,,instructions,100.0,-5
`,
		"runs": `run,job,strategy,seed,objective,unit,goal,host_kind,sources,trials,samples,spent_s,outcome,best_trial,speedup,speedup_low,speedup_high,started_at
1-abcdef,learn,,0,wall,s,minimize,,,1,2,13,,,,,,T
`,
	}
	for _, name := range Tables() {
		if got := asCSV(t, name, growing(script, len(script))); got != want[name] {
			t.Errorf("%s is\n%s", name, got)
		}
	}
}

func TestARunThatGoesOnIsExportedAsOfOneMoment(t *testing.T) {
	for moment := range len(script) {
		if got, want := asCSV(t, "samples", growing(script, moment, moment, len(script))), asCSV(t, "samples", growing(script, moment)); got != want {
			t.Errorf("after %d events got\n%swant\n%s", moment, got, want)
		}
	}
}

func TestTheBaselineOpensTheConfirmationsBenchmarks(t *testing.T) {
	log := []events.Body{
		&events.Started{Experiment: events.Experiment{Space: space.Spec{Params: []space.Param{{Name: "x", Kind: space.Int}}}, Run: events.RunStep{Objective: events.WallTime}}},
		&events.Request{Config: space.Config{0}},
		&events.Request{Trial: 1, Config: space.Config{1}},
		&events.Round{Phase: events.PhaseConfirm, Passes: []int{1, 0}},
		&events.Sample{Trial: 1, Status: events.OK, Value: 2},
		&events.Sample{Slot: 1, Status: events.OK, Value: 3},
	}
	const baseline, winner = "BenchmarkRun/x=0 1 3 sec/op\n", "BenchmarkRun/x=1 1 2 sec/op\n"
	for length, want := range map[int]string{5: winner, 6: baseline + winner} {
		var out strings.Builder
		if err := WriteBenchmarks(&out, growing(log, length)); err != nil || !strings.HasSuffix(out.String(), "phase: confirm\n"+want) {
			t.Errorf("got %q, %v", &out, err)
		}
	}
}

func TestBenchmarkNamesHoldAnyText(t *testing.T) {
	var out strings.Builder
	err := WriteBenchmarks(&out, growing(script, len(script)))
	if want := "Unit sec/op better=lower\nphase: learn\nBenchmarkRun/name=a%20b%2Fc%2D8/n=%2D5 1 2 sec/op\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v", &out, err)
	}
}
