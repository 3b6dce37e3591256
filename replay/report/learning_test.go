package report

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"hone/events"
	"hone/events/space"
	"hone/replay"
	"hone/replay/oracle"
	"hone/replay/report/chart"
)

// learn studies a recording in which the GPU is best above a size, which depends on the layout.
func learn(t *testing.T, choose string) (log []events.Event) {
	if testing.Short() {
		t.Skip("learners are slow under the race detector")
	}
	table := "device,n,m,layout,time_s\n"
	for i := range 12 * 12 * 2 {
		n, m, layout := 1<<(i%12), 1+i/12%12, i/144
		size, name := float64(n*m*(1+3*layout)), []string{"rows", "columns"}[layout]
		table += fmt.Sprintf("cpu,%d,%d,%s,%v\ngpu,%[1]d,%[2]d,%[3]s,%[5]v\n", n, m, name, size, 600+size/10)
	}
	path := filepath.Join(t.TempDir(), "devices.csv")
	err := os.WriteFile(path, []byte(table), 0o644)
	var recording *replay.Recording
	if err == nil {
		recording, err = replay.OpenRecording(path, oracle.Columns{})
	}
	if err == nil && choose != "" {
		recording, err = recording.ForChoice(choose, "")
	}
	if err == nil {
		course := replay.Course{Settings: events.Settings{Strategy: events.StrategyRandom, Learning: &events.Learning{}}, Limits: events.Limits{Evaluations: 60}, Workers: 1}
		err = recording.Learn(t.Context(), course, func(e events.Event, _ float64) error {
			log = append(log, e)
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func TestModelsAreScoredAsTheRunScoresThem(t *testing.T) {
	t.Parallel()
	for _, choose := range []string{"", "device"} {
		var run Run
		compared := 0
		for _, e := range learn(t, choose) {
			if err := run.Fold(e); err != nil {
				t.Fatal(err)
			}
			if model, isModel := e.Body.(*events.Model); isModel && !model.Refitted && model.Tested > 0 {
				for i, measure := range rescore(run.lesson, model) {
					if compared++; math.Abs(measure.Value-model.Quality[i].Value) > 1e-9*math.Abs(measure.Value) {
						t.Errorf("got %+v, want %+v", measure, model.Quality[i])
					}
				}
			}
		}
		page, last := run.Page(), run.lesson.Model
		curve := points(section(t, page, "Learning curves").Charts[1], chart.Dots)
		measure, _ := last.Quality.Find(curveMeasures[run.ledger.Experiment.Study.Subject()][1])
		if _, scale := measureAxis(measure.Name, ""); compared == 0 || curve[len(curve)-1].Y != scale*measure.Value {
			t.Errorf("after %d comparisons the curve is %v, and the result %+v", compared, curve, measure)
		}
		shown(t, page)
	}
}

func TestPredictionsComeFromAModelThatNeverSawTheTests(t *testing.T) {
	t.Parallel()
	run := fold(t, learn(t, ""))
	blind := run.models.all[len(run.models.all)-2].Model
	var want []float64
	for _, c := range run.lesson.Cases {
		if c.Test {
			want = append(want, math.Exp(blind.Formula.Log(c.Config)))
		}
	}
	got := points(section(t, run.Page(), "Predicted against measured").Charts[0], chart.Dots)
	if !run.lesson.Model.Refitted || blind.Refitted || len(want) == 0 || !slices.EqualFunc(got, want, func(p chart.Point, y float64) bool { return p.Y == y }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheMapShadesEachInputAsTheHeuristicChooses(t *testing.T) {
	t.Parallel()
	run := fold(t, learn(t, "device"))
	inputs, tree := run.lesson.Arguments(), run.lesson.Model.Tree
	m := &decisionMap{Lesson: run.lesson, cases: run.lesson.Cases[:1], tree: tree, hues: []int{0, 1}}
	drawn, point := m.chart(0, 1), slices.Clone(run.ledger.Experiment.Workload(m.cases[0].Config))
	chosen := map[int]bool{}
	for _, at := range space.Combinations(inputs[:2]) {
		copy(point, at)
		var colours []chart.Colour
		for _, mark := range drawn.Marks {
			for corners := range slices.Chunk(mark.Points, 2) {
				if mark.Shape == chart.Regions && corners[0].X < at[0] && at[0] < corners[1].X && corners[0].Y < at[1] && at[1] < corners[1].Y {
					colours = append(colours, mark.Colour)
				}
			}
		}
		if chosen[tree.Choose(point)] = true; !slices.Equal(colours, []chart.Colour{chart.Hue(tree.Choose(point))}) {
			t.Fatalf("%v is shaded %v", point, colours)
		}
	}
	whole := section(t, run.Page(), "Decision map").Charts[0]
	if dots, rings := points(whole, chart.Dots), points(whole, chart.Rings); len(chosen) != 2 || len(dots) != run.lesson.Model.Trained || len(rings) != run.lesson.Model.Tested {
		t.Errorf("%d variants, %d dots and %d rings", len(chosen), len(dots), len(rings))
	}
}
