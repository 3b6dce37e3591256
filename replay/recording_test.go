package replay

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"hone/events"
	"hone/events/space"
	"hone/replay/oracle"
)

func TestWrittenTableIsReadAsItWas(t *testing.T) {
	params := []space.Param{
		{Name: "time", Kind: space.Int}, {Name: "notes", Kind: space.Bool}, {Name: "id", Kind: space.Int},
		{Name: "chunk", Kind: space.Text, Labels: []string{"16", "8", "auto"}},
	}
	var points []oracle.Point
	for i := range 3 {
		samples := []float64{float64(i + 1)}
		points = append(points, oracle.Point{Config: []float64{4, float64(i % 2), float64(i), float64(i)}, Samples: samples, Seconds: samples, Value: samples[0]})
	}
	want, err := NewRecording("f", params, points, false)
	if err != nil {
		t.Fatal(err)
	}
	var text bytes.Buffer
	if err := want.WriteTable(&text); err != nil {
		t.Fatal(err)
	}
	if got, err := readRecording("f", &text, oracle.Columns{}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

// randomTable has a time that depends on two of its parameters, each of so many values.
func randomTable(params, values, rows int) string {
	var text strings.Builder
	for i := range params {
		fmt.Fprintf(&text, "p%d,", i)
	}
	text.WriteString("time_s\n")
	rng, x := rand.New(rand.NewPCG(1, 2)), make([]int, params)
	for range rows {
		for i := range x {
			x[i] = 1 + rng.IntN(values)
			fmt.Fprintf(&text, "%d,", x[i])
		}
		fmt.Fprintf(&text, "%.4f\n", 1+float64(x[0])/float64(x[1]))
	}
	return text.String()
}

func learnTable(t testing.TB, table string, cases int) *Lesson {
	recording, err := readRecording("f", strings.NewReader(table), oracle.Columns{})
	if err != nil {
		t.Fatal(err)
	}
	course := Course{Settings: events.Settings{Strategy: events.StrategyModel, Learning: &events.Learning{}}, Limits: events.Limits{Evaluations: cases}, Workers: 1}
	lesson, err := ReadLesson(func(deliver func(events.Event) error) error {
		return recording.Learn(t.Context(), course, func(e events.Event, _ float64) error { return deliver(e) })
	})
	if err == nil {
		err = lesson.Usable()
	}
	if err != nil {
		t.Fatal(err)
	}
	return lesson
}

func TestVeryManyValuesAreLoggedAsARange(t *testing.T) {
	if testing.Short() {
		t.Skip("fits a model")
	}
	p := learnTable(t, randomTable(2, 1e6, 1500), 8).Arguments()[0]
	if p.Values != nil || p.Step != 1 || p.Min > 1e4 || p.Max < 99e4 {
		t.Errorf("got %d values, from %v to %v by %v", len(p.Values), p.Min, p.Max, p.Step)
	}
}

func TestPassedCellsStayText(t *testing.T) {
	for cell, want := range map[string]string{"-1,5": "-1,5", "=A1": "'=A1", "'-O3": "'-O3", "'\x1b[2J": `'"'\x1b[2J"`, "größe": "größe"} {
		if got := passedCell(cell); got != want {
			t.Errorf("%q became %q, want %q", cell, got, want)
		}
	}
}

// BenchmarkTable grows a table in each direction.
func BenchmarkTable(b *testing.B) {
	for _, size := range []struct{ params, values, rows int }{{10, 30, 10_000}, {10, 30, 100_000}, {10, 1e7, 100_000}, {500, 30, 10_000}} {
		b.Run(fmt.Sprintf("params=%d/values=%d/rows=%d", size.params, size.values, size.rows), func(b *testing.B) {
			table := randomTable(size.params, size.values, size.rows)
			b.Run("load", func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := readRecording("f", strings.NewReader(table), oracle.Columns{}); err != nil {
						b.Fatal(err)
					}
				}
			})
			b.Run("learn", func(b *testing.B) {
				for b.Loop() {
					learnTable(b, table, 25)
				}
			})
			b.Run("predict", func(b *testing.B) {
				lesson := learnTable(b, table, 10)
				b.ReportAllocs()
				for b.Loop() {
					if _, err := lesson.PredictTable(strings.NewReader(table)); err != nil {
						b.Fatal(err)
					}
				}
			})
		})
	}
}
