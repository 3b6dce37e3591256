package oracle

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hone/events/space"
)

var runColumns = Columns{Samples: []string{"Run*"}}

func timed(config []float64, build, value float64, samples ...float64) Point {
	return Point{Config: config, BuildSeconds: build, Samples: samples, Seconds: samples, Value: value}
}

func failed(config []float64, build float64) Point {
	return Point{Config: config, BuildSeconds: build, Failed: true}
}

// fixtures gives what each file in testdata holds.
var fixtures = map[string]*Table{
	"table.csv": {
		Params: []Param{{"tile", space.Int, nil}, {"opt", space.Text, []string{"-O2", "-O3", "größe"}}, {"fuse", space.Bool, nil}, {"ratio", space.Real, nil}},
		Points: []Point{
			timed([]float64{16, 1, 1, 0.5}, 1.5, 0.5, 0.25, 0.75),
			timed([]float64{1024, 0, 0, 1.25}, 2, 1500, 1500.5, 1499.5),
			failed([]float64{2048, 2, 1, -2}, 0.125),
			timed([]float64{32, 0, 0, 0.5}, 3, 4, 4),
		},
	},
	"foreign.csv": {
		Params: []Param{{"MWG", space.Int, nil}, {"Vector width", space.Int, nil}},
		Points: []Point{
			timed([]float64{16, 1}, 0, 0.25, 0.125, 0.375),
			timed([]float64{1024, 2}, 0, 1.5, 1.2505, 1.7495),
			timed([]float64{64, 4}, 0, 0.0625, 0.0625, 0.0625),
		},
	},
	"export.csv": {
		Params: []Param{{"opt", space.Text, []string{"", "-O2", "-O3"}}, {"tile", space.Int, nil}, {"value", space.Real, nil}},
		Points: []Point{
			timed([]float64{1, 16, 0.5}, 1.5, 0.5, 0.25, 0.75),
			failed([]float64{2, 1024, 0.5}, 2),
			failed([]float64{0, 32, 1}, 1),
		},
	},
	"cache.json": {
		Params: []Param{{"block", space.Int, nil}, {"layout", space.Text, []string{"column", "row"}}, {"pad", space.Bool, nil}, {"shape", space.Text, []string{"[1,2]", "[2,1]"}}},
		Points: []Point{
			timed([]float64{32, 1, 1, 0}, 1.5, 0.5, 0.25, 1),
			timed([]float64{64, 0, 0, 1}, 0, 0.125, 0.125),
			failed([]float64{96, 1, 0, 0}, 0.25),
			failed([]float64{128, 1, 0, 0}, 0.125),
		},
	},
	"t4.json": {
		Params: []Param{{"tile", space.Int, nil}, {"block", space.Int, nil}},
		Points: []Point{
			timed([]float64{8, 32}, 1.5, 0.5, 0.25, 1),
			failed([]float64{8, 64}, 0.25),
			timed([]float64{4, 32}, 0, 0.5, 0.25, 0.75),
		},
	},
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func gzipped(t testing.TB, text string) string {
	t.Helper()
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	if _, err := w.Write([]byte(text)); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func mustRead(t *testing.T, text string, columns Columns) *Table {
	t.Helper()
	table, err := Read(strings.NewReader(text), columns)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func wantEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func wantRefusal(t *testing.T, text string, columns Columns, message string) {
	t.Helper()
	if _, err := Read(strings.NewReader(text), columns); err == nil || !strings.Contains(err.Error(), message) {
		t.Errorf("reading %.200q:\ngot error %v\nwant one with %s", text, err, message)
	}
}

func TestEveryFormatPlainAndGzippedWithTheSameColumns(t *testing.T) {
	columns := Columns{Samples: []string{"Run? (ms)"}, Build: "compile", Ignore: []string{"id"}, Unit: "ms"}
	for name, want := range fixtures {
		t.Run(name, func(t *testing.T) {
			text := fixture(t, name)
			wantEqual(t, mustRead(t, text, columns), want)
			got := mustRead(t, gzipped(t, text), columns)
			wantEqual(t, got, want)
			if first := got.Points[0]; &first.Samples[0] != &first.Seconds[0] {
				t.Error("the times and their costs are separate slices")
			}
		})
	}
}

func TestDamagedInput(t *testing.T) {
	zipped := gzipped(t, fixture(t, "table.csv"))
	for n := 2; n < len(zipped); n++ {
		wantRefusal(t, zipped[:n], Columns{}, "truncated")
	}
	badChecksum := []byte(zipped)
	badChecksum[len(zipped)-6] ^= 1
	for text, message := range map[string]string{
		string(badChecksum):                     "invalid checksum",
		"\n":                                    "line 1: the file is empty",
		"a,time_s\ncaf\xe9,1\n":                 "line 2 (byte 12): not UTF-8 text",
		"PK\x03\x04\x00":                        "line 1 (byte 4): not UTF-8 text",
		"hello\n":                               "line 1: not a Kernel Tuner cache",
		strings.Repeat("a,", maxLineBytes):      "line 1: a line of a table may be at most 1 MiB",
		strings.Repeat("time_s,", maxColumns+1): "line 1: 10001 columns",
	} {
		wantRefusal(t, text, Columns{}, message)
	}
	wantRefusal(t, "a,time_s\n1,1\n", Columns{Unit: "min"}, `unknown unit "min"`)
}

func TestSizeLimitAppliesAfterDecompression(t *testing.T) {
	_, err := readText(strings.NewReader(gzipped(t, strings.Repeat("1,1\n", 1<<19))), 1<<20)
	if err == nil || !strings.Contains(err.Error(), "at most 1 MiB") {
		t.Errorf("got error %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for name := range fixtures {
		text := fixture(f, name)
		f.Add(text)
		f.Add(text[:len(text)/2])
		f.Add(gzipped(f, text))
	}
	f.Add("title\r\na;time_s\r\n0,5;1,25\r\n")
	f.Add(`{"tune_params_keys":["a"],"objective":"GB/s","cache":{"1":{"a":1,"GB/s":2,"time":1,"times":[NaN]},`)
	f.Fuzz(func(t *testing.T, text string) {
		table, err := Read(strings.NewReader(text), runColumns)
		if err != nil {
			return
		}
		if !slices.ContainsFunc(table.Points, func(p Point) bool { return !p.Failed }) {
			t.Error("no point succeeded")
		}
		seen := map[string]bool{}
		for _, p := range table.Points {
			key := fmt.Sprint(p.Config)
			if seen[key] || !isSound(p, table.Params) {
				t.Errorf("repeated or unsound point %+v of %+v", p, table.Params)
			}
			seen[key] = true
		}
	})
}

func isSound(p Point, params []Param) bool {
	for i, param := range params {
		if x := p.Config[i]; !isFinite(x) || param.Kind == space.Text && (x < 0 || int(x) >= len(param.Labels)) {
			return false
		}
	}
	for _, cost := range append([]float64{p.BuildSeconds}, p.Seconds...) {
		if !isFinite(cost) || cost < 0 {
			return false
		}
	}
	return p.Failed == (len(p.Samples) == 0) && len(p.Seconds) == len(p.Samples) && isFinite(p.Value) && (!p.Failed || p.Value == 0)
}

func BenchmarkReadTable(b *testing.B) {
	const rows, params, samples = 241_600, 14, 4
	var text strings.Builder
	for i := range params {
		fmt.Fprintf(&text, "p%d,", i)
	}
	text.WriteString("time_s_1,time_s_2,time_s_3,time_s_4")
	for row := range rows {
		text.WriteString("\n")
		for i, digits := 0, row; i < params; i, digits = i+1, digits/3 {
			fmt.Fprintf(&text, "%d,", 8<<(digits%3))
		}
		for i := range samples {
			fmt.Fprintf(&text, "%.2f,", 13+float64(row*(i+7)%99991)/100)
		}
	}
	benchmarkRead(b, text.String())
}

func BenchmarkReadKernelTuner(b *testing.B) {
	var text strings.Builder
	text.WriteString(`{"tune_params_keys": ["x", "y"], "cache": {`)
	times := strings.Repeat("3.8737919330596924, ", 31) + "3.87"
	for i := range 10_000 {
		fmt.Fprintf(&text, `"%d": {"x": %d, "y": %d, "time": 3.87, "times": [%s], "compile_time": 918.5},`, i, i/100, i%100, times)
	}
	benchmarkRead(b, text.String())
}

func benchmarkRead(b *testing.B, text string) {
	zipped := gzipped(b, text)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read(strings.NewReader(zipped), Columns{}); err != nil {
			b.Fatal(err)
		}
	}
}
