package oracle

import (
	"strings"
	"testing"

	"hone/events/space"
)

func TestOnlyACacheThatStopsBetweenEntriesMayBeUnclosed(t *testing.T) {
	for _, name := range []string{"cache.json", "t4.json"} {
		text := strings.TrimSpace(fixture(t, name))
		for n := 1; n < len(text); n++ {
			cut := strings.TrimSpace(text[:n])
			betweenEntries := name == "cache.json" && strings.HasSuffix(strings.TrimSuffix(cut, ","), "}") && !strings.HasSuffix(cut, "}}")
			switch {
			case betweenEntries:
				wantEqual(t, len(mustRead(t, text[:n], Columns{}).Points), strings.Count(cut, "}"))
			case strings.HasSuffix(cut, `"cache": {`):
				wantRefusal(t, text[:n], Columns{}, "no measurements")
			default:
				wantRefusal(t, text[:n], Columns{}, "truncated")
			}
		}
	}
}

func cacheOf(objective, entries string) string {
	return `{"tune_params_keys": ["a"], "objective": ` + objective + `, "cache": {` + entries + `}}`
}

func TestObjectives(t *testing.T) {
	const entry = `"1": {"a": 1, "time": 500, "times": [250, 750], "GFLOP/s": 80, "energy": 3, "score": 7}`
	one := []float64{1}
	derived := func(value float64) Point { return Point{one, 0, []float64{value}, []float64{1}, value, false} }
	for _, c := range []struct {
		text     string
		columns  Columns
		want     Point
		maximize bool
	}{
		{cacheOf(`"GFLOP/s"`, entry), Columns{}, derived(80), true},
		{cacheOf(`["energy"]`, entry), Columns{}, derived(3), false},
		{cacheOf(`["energy", "time"]`, entry), Columns{}, timed(one, 0, 0.5, 0.25, 0.75), false},
		{cacheOf(`"score"`, entry), Columns{Samples: []string{"time"}}, timed(one, 0, 0.5, 0.25, 0.75), false},
		{`{"results": [{"configuration": {"a": 1}, "invalidity": "correct", "objectives": ["GB/s"],
			"measurements": [{"name": "time", "value": 1, "unit": "s"}, {"name": "GB/s", "value": 9}]}]}`, Columns{}, derived(9), true},
	} {
		wantEqual(t, mustRead(t, c.text, c.columns), &Table{[]Param{{"a", space.Int, nil}}, []Point{c.want}, c.maximize})
	}
	wantRefusal(t, cacheOf(`"score"`, entry), Columns{}, `whether more or less of "score" is better; use the times with --value time`)
}

func TestFiguresThatAreNotTimes(t *testing.T) {
	got := mustRead(t, cacheOf("null", `
		"1": {"a": "\" NaN", "time": 500, "times": [NaN, -Infinity, 500, Infinity]},
		"2": {"a": "b", "time": NaN}, "3": {"a": "c", "time": 1e20}, "4": {"a": "d", "time": 0, "times": [1]}`), Columns{})
	wantEqual(t, got, &Table{
		Params: []Param{{"a", space.Text, []string{`" NaN`, "b", "c", "d"}}},
		Points: []Point{timed([]float64{0}, 0, 0.5, 0.5), failed([]float64{1}, 0), failed([]float64{2}, 0), failed([]float64{3}, 0)},
	})
}

func TestValuesOfJSONParameters(t *testing.T) {
	entries := func(values ...string) (text string) {
		for _, value := range values {
			text += `"k": {"a": ` + value + `, "time": 1},`
		}
		return text
	}
	const plain, declaring = `{"tune_params_keys": ["a"], "cache": {`, `{"tune_params_keys": ["a"], "tune_params": {"a": [null, 2]}, "cache": {`
	wantEqual(t, mustRead(t, plain+entries("0.5", "5E-01", "2", "2.0"), Columns{}).Params[0], Param{"a", space.Real, nil})
	wantEqual(t, mustRead(t, declaring+entries("null", "2"), Columns{}).Params[0], Param{"a", space.Text, []string{"2", "null"}})
	for _, gap := range []string{"null", "NaN", `"n/a"`} {
		wantRefusal(t, plain+entries("2", gap), Columns{}, `entry 2: the parameter "a" has no value, but is a number elsewhere`)
	}
	wantRefusal(t, plain+entries(strings.Repeat("[", 10_001)), Columns{}, "exceeded max depth")
}

func TestJSONRefusals(t *testing.T) {
	for _, c := range []struct{ name, old, new, message string }{
		{"cache.json", `"time": 125`, `"time": 1?5`, "line 7 (byte 361): corrupt JSON: invalid character '?'"},
		{"cache.json", "1500},\n", "1500},,\n", "corrupt JSON: invalid character ','"},
		{"cache.json", "}}\n}", "}}\n}\n{}", "line 11"},
		{"cache.json", `"block": 64,`, "", `line 7 (byte 287): the entry lacks the parameter "block"`},
		{"cache.json", `, "time": 125`, "", `the entry has neither "time" nor a mark of failure`},
		{"cache.json", `[250, 0, 1000]`, "[[1]]", `times: "[1]" is not a number`},
		{"cache.json", `"tune_params_keys"`, `"keys"`, "tune_params_keys: there are no parameters"},
		{"cache.json", `"cache"`, `"data"`, "neither a Kernel Tuner cache nor a T4 file"},
		{"t4.json", `"tile": 4,`, `"tile": null,`, `entry 3: the parameter "tile" has no value`},
		{"t4.json", "miliseconds", "ticks", `line 2 (byte 16): unknown timeunit "ticks"`},
		{"t4.json", `"runtime"`, `"odd"`, `result 2: unknown invalidity "odd"`},
		{"t4.json", `"runtime"`, `3`, `result 2: unexpected number in "invalidity"`},
		{"t4.json", `"tile": 4,`, `"tile": 4, "pad": 1,`, "result 3: it has 3 parameters, but the first result has 2"},
		{"t4.json", `"runtimes": [250, 750]`, "", `result 3: it is correct but has no measurement of "time"`},
	} {
		wantRefusal(t, strings.Replace(fixture(t, c.name), c.old, c.new, 1), Columns{}, c.message)
	}
}
