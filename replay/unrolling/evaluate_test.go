package unrolling

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"hone/events"
)

// planted returns programs in which unrolling by 4 changes a loop's time by gain.
func planted(programs int, threads []int, gain func(program, statements int) float64) (c Corpus) {
	for program := range programs {
		result := &Result{Program: fmt.Sprint("p", program), Rounds: 10}
		for i, count := range threads {
			w := Workload{Size: fmt.Sprint(i), Threads: count, Seconds: 10}
			for statements := 1; statements <= 10; statements++ {
				g := gain(program, statements)
				verdict := map[bool]Verdict{true: Faster, false: Slower}[g > 0]
				w.Cases = append(w.Cases, Case{File: "a.c", Line: statements, Statements: statements, FloatOps: 3 * statements, Seconds: 1, Share: 0.1, Gains: []Gain{
					{Factor: 0, Verdict: Tie, Seconds: 1}, {Factor: 1, Verdict: Tie, Seconds: 1},
					{Factor: 4, Verdict: verdict, Gain: g, Low: g - 0.02, High: g + 0.02, Seconds: 1 - g, Code: events.LoopCode{Unrolled: 4, Bytes: 100 * statements}},
				}})
			}
			result.Workloads = append(result.Workloads, w)
		}
		c.Add(result)
	}
	return c
}

func evaluate(t *testing.T, c Corpus, names ...string) *Evaluation {
	t.Helper()
	if testing.Short() {
		t.Skip("only arithmetic")
	}
	e, err := c.Evaluate(t.Context(), names, 4, 0)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func smallLoopsGain(_, statements int) float64 { return math.Copysign(0.2, 4.5-float64(statements)) }

func TestLearnersFindAPlantedRule(t *testing.T) {
	e := evaluate(t, planted(3, []int{2, 4, 6, 8}, smallLoopsGain), DefaultLearner, MajorityLearner, "network-b-validated", "c45-a-pruned")
	if want := (Census{Benchmarks: 3, Loops: 30, Cases: 120, Gains: 48, Losses: 72, ClearLoops: 30}); e.Census != want {
		t.Errorf("got %+v, want %+v", e.Census, want)
	}
	for i, p := range e.Protocols {
		if want := []int{6, 6, 3, 3}[i]; p.Splits != want || strings.Contains(p.Note, "sizes") {
			t.Errorf("%s has %d splits %s, want %d", p.Name, p.Splits, p.Note, want)
		}
		for _, s := range p.Scores {
			if isMajority := s.Learner == MajorityLearner; isMajority && (math.Abs(s.Accuracy-0.6) > 1e-9 || *s.Balanced != 0.5) || !isMajority && *s.Balanced < 0.85 {
				t.Errorf("%s, %s: accuracy %v, balanced %v", p.Name, s.Learner, s.Accuracy, *s.Balanced)
			}
		}
	}
	// Perfect advice takes 9.2 s, where always unrolling takes 10.4 and never 10.
	if s := e.Savings; math.Abs(s.Always-(1-9.2/10.4)) > 0.025 || math.Abs(s.Never-0.08) > 0.025 {
		t.Errorf("got %+v", s)
	}
}

// Each program's gains are its own, so only a leak could predict them.
func TestABenchmarkThatIsLeftOutIsUnseen(t *testing.T) {
	e := evaluate(t, planted(12, []int{1, 1, 1}, func(program, statements int) float64 {
		return math.Copysign(0.2, rand.New(rand.NewPCG(uint64(program), uint64(statements))).NormFloat64())
	}), DefaultLearner, "c45-a")
	if between := e.Protocols[0]; !strings.Contains(between.Note, "input sizes") || between.Splits != 12 {
		t.Errorf("got %+v", between)
	}
	for _, s := range e.Protocols[3].Scores {
		if *s.Balanced > 0.62 {
			t.Errorf("%s scores %v on noise", s.Learner, *s.Balanced)
		}
	}
}

func TestTheRecordedGainsServeForAdvice(t *testing.T) {
	c, err := Recorded()
	if err != nil || fmt.Sprint(c.Factors()) != "[2 4 8]" {
		t.Fatalf("got the factors %v, and %v", c.Factors(), err)
	}
	for _, text := range []string{"", "[]", `{"rounds": 0}`, `{"rounds": 2} x`} {
		if err := c.AddJSON(strings.NewReader(text)); err == nil {
			t.Errorf("%q was taken for gains", text)
		}
	}
}
