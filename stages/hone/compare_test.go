package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hone/events"
	"hone/replay"
)

// valley is an oracle's truth. Its multiples of 7 fail, and a third of its grid is missing.
func valley(x, y int) (build float64, samples []float64, exists bool) {
	if x%7 != 0 {
		time := 1 + math.Pow(math.Log(float64(x)/12), 2) + math.Pow(math.Log(float64(y)/20), 2)
		samples = []float64{time * 1.01, time, time * 0.99}
	}
	return 0.5 + float64(x)/10, samples, (x+y)%3 != 0
}

func valleyTable() string {
	table := "x,y,build_s,time_s_1,time_s_2,time_s_3\n"
	for i := range 900 {
		x, y := 1+i/30, 1+i%30
		if build, s, exists := valley(x, y); exists && s == nil {
			table += fmt.Sprintf("%d,%d,%v,,,\n", x, y, build)
		} else if exists {
			table += fmt.Sprintf("%d,%d,%v,%v,%v,%v\n", x, y, build, s[0], s[1], s[2])
		}
	}
	return table
}

type score struct {
	Strategy string
	Cost     struct{ Median float64 } `json:"cost_s"`
	Time     struct{ Median float64 } `json:"time_s"`
	Costs    []float64                `json:"cost_by_seed_s"`
	Curve    []any
}

func (f *fixture) compare(args ...string) []score {
	f.Helper()
	var output struct{ Results []score }
	f.must(json.Unmarshal([]byte(f.expect(exitDone, append([]string{"compare", "--json"}, args...)...).stdout.String()), &output))
	return output.Results
}

func TestATraceRecomputesTheResult(t *testing.T) {
	// Single samples cannot tell the optimum from its neighbours, so their target is wider.
	for samples, percent := range map[string]float64{"all": 0.1, "adaptive": 1} {
		t.Run(samples, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, "valley.csv", valleyTable())
			scores := f.compare("valley.csv", "--strategy", "model", "--strategy", "random", "--seeds", "9", "--within", fmt.Sprint(percent), "--samples", samples, "--trace", "trace")
			trace, err := os.ReadFile(filepath.Join(f.dir, "trace"))
			f.must(err)
			type point struct{ X, Y int }
			type search struct {
				taken         map[point]int
				cost, reached float64
				streak        int
			}
			searches := map[string]*search{}
			for line := range strings.Lines(string(trace)) {
				var q struct {
					Strategy      string
					Seed, Samples int
					Params        point
					Best          *point
				}
				f.must(json.Unmarshal([]byte(line), &q))
				key := fmt.Sprint(q.Strategy, q.Seed)
				if searches[key] == nil {
					searches[key] = &search{taken: map[point]int{}}
				}
				s := searches[key]
				build, recorded, exists := valley(q.Params.X, q.Params.Y)
				taken, seen := s.taken[q.Params]
				if !exists || taken+q.Samples > len(recorded) || q.Best != nil && s.taken[*q.Best] == 0 && *q.Best != q.Params {
					t.Fatalf("invented: %s", line)
				}
				if s.taken[q.Params] += q.Samples; !seen {
					s.cost += build
				}
				for _, sample := range recorded[taken : taken+q.Samples] {
					s.cost += sample
				}
				if s.streak++; q.Best == nil {
					s.streak = 0
				} else if _, best, _ := valley(q.Best.X, q.Best.Y); best[1] > 1+percent/100 {
					s.streak = 0
				} else if s.streak == 1 {
					s.reached = s.cost
				}
			}
			for _, score := range scores {
				for seed, cost := range score.Costs {
					if s := searches[fmt.Sprint(score.Strategy, seed)]; s.streak != 20 || math.Abs(s.reached-cost) > 1e-6 {
						t.Errorf("%s, seed %d: reported %v, recomputed %v with a streak of %d", score.Strategy, seed, cost, s.reached, s.streak)
					}
				}
			}
			if samples == "all" && scores[0].Cost.Median > scores[1].Cost.Median/2 || len(scores[0].Curve) < 3 {
				t.Errorf("the model is not twice as cheap as chance: %v against %v", scores[0].Costs, scores[1].Costs)
			}
		})
	}
}

func TestWorkersAndHintsSaveTime(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "valley.csv", valleyTable())
	args := []string{"valley.csv", "--seeds", "9", "--within", "0.1", "--samples", "all"}
	alone := f.compare(args...)[0]
	if four := f.compare(append(args, "--workers", "4")...)[0]; four.Time.Median > alone.Time.Median/2 {
		t.Errorf("one worker takes %v s and four take %v s", alone.Time.Median, four.Time.Median)
	}
	if hinted := f.compare(append(args, "--from", "valley.csv")...)[0]; hinted.Cost.Median > alone.Cost.Median/2 {
		t.Errorf("it costs %v s cold and %v s with hints", alone.Cost.Median, hinted.Cost.Median)
	}
	f.env = append(f.env, "GOMAXPROCS=1")
	if again := f.compare(args...)[0]; !slices.Equal(again.Costs, alone.Costs) {
		t.Errorf("one core gives %v and all give %v", again.Costs, alone.Costs)
	}
}

func TestARecordingIsAnOracleInEveryForm(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", printing(`[ $x != 4 ]; echo ok; echo time $((20 - x))`, "params = { x = { min = 1, max = 6 }, opt = ['-O2', ''] }"))
	table, export := filepath.Join(f.notes, "table.csv.gz"), filepath.Join(f.notes, "export.csv")
	f.wantText(&f.expect(exitDone, "record", "--samples", "3", "-o", table).stdout, "Recorded 12 configurations")
	f.expect(exitDone, "replay")
	f.expect(exitDone, "export", "-o", export)
	f.startProgram("sh", "-c", `cat .hone/runs/*.hone | gzip > "$NOTES/run.gz"`).status()
	for _, name := range []string{f.dir, table, export, filepath.Join(f.notes, "run.gz")} {
		recording, err := replay.OpenRecording(name, columnFlags{}.Columns)
		f.must(err)
		if labels := slices.Sorted(slices.Values(recording.Params[1].Labels)); len(recording.Points) != 12 || recording.Optimum != 14 || !slices.Equal(labels, []string{"", "-O2"}) {
			t.Errorf("%s has %d points, the optimum %v and the labels %q", name, len(recording.Points), recording.Optimum, labels)
		}
		for _, point := range recording.Points {
			if point.Failed != (point.Config[0] == 4) || !point.Failed && len(point.Samples) != 3 {
				t.Errorf("%s has the point %+v", name, point)
			}
		}
	}
	f.wantText(&f.expect(exitDone, "record", "--evaluations", "5").stdout, "Recorded 5 configurations")
}

func TestAnEarlierRunIsAHintAndNeverASample(t *testing.T) {
	t.Parallel()
	earlier := newFixture(t, "hone.toml", bowl)
	earlier.tune("--evaluations", "60", "--seed", "1")
	// Its times are ten times as long now, and the best y has moved.
	f := newFixture(t, "hone.toml", strings.NewReplacer("(y - 9) * (y - 9)))", "(y - 10) * (y - 10)))0").Replace(bowl))
	result := f.tune("--from", earlier.dir, "--evaluations", "6", "--seed", "1")
	if result.Verdict != events.Better || result.BestValue < 499.9 || result.BestValue > 600 {
		t.Errorf("got %+v", result)
	}
	unrelated := newFixture(t, "hone.toml", printing("true", "params.z = [1, 2]"))
	unrelated.wantText(&unrelated.expect(exitBadInput, "tune", "--from", earlier.dir).stderr, "shares no parameter")
}

func TestABadOracleIsRefused(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "ragged.csv", "x,time_s\n1,2\n2,3,4\n", "foreign.csv", "x,Run1 (ms)\n1,2\n2,3\n")
	f.wantText(&f.expect(exitBadInput, "compare", "ragged.csv").stderr, "ragged.csv", "line 3")
	f.wantText(&f.expect(exitBadInput, "compare", "absent.csv").stderr, "absent.csv")
	f.wantText(&f.expect(exitBadInput, "compare", "foreign.csv").stderr, "--value")
	f.wantText(&f.expect(exitDone, "compare", "foreign.csv", "--value", "Run*").stdout, "31/31")
}
