package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hone/events"
	"hone/replay"
	"hone/replay/export"
	"hone/replay/oracle"
	"hone/replay/table"
)

// awkward has builds that fail, builds that are the same, a crash, two inputs, two
// objectives, a goal to maximise, and a name and text that need care.
const awkward = `[build]
	command = '''[ $tile != 8 ] || { printf '=1+1\033[2J' >&2; exit 1; }; echo $tile > p'''
	outputs = ['p']
	params = { tile = [1, 2, 4, 8], value = [1.0, 2.5] }
	[run]
	command = '''[ "$(cat p)$opt" != 4-O2 ] || { echo no room >&2; exit 3; }; echo rate $(($(cat p) * n))'''
	params.opt = ['-O2', " a;=b/\u001b\u009b-8"]
	check = 'none'
	metric = 'rate (\S+)'
	goal = 'maximize'
	objectives = ['metric', 'size']
	[inputs]
	n = [1, 4]`

const awkwardLabel = " a;=b/\x1b\u009b-8"

func sourceOf(log []events.Event) replay.Source {
	return func(deliver func(events.Event) error) error {
		for _, e := range log {
			if err := deliver(e); err != nil {
				return err
			}
		}
		return nil
	}
}

// spellOracle leaves out the order of labels, and whether a whole number is a real.
func spellOracle(r *replay.Recording) string {
	text := fmt.Sprintln(r.Maximize, r.Optimum)
	for _, point := range r.Points {
		for i := range r.Params {
			text += fmt.Sprintf("%s=%#v ", r.Params[i].Name, r.Params[i].Typed(point.Config[i]))
		}
		text += fmt.Sprintln(point.Failed, point.Value, point.BuildSeconds, point.Samples, point.Seconds)
	}
	return text
}

func TestAnExportIsTheSameOracleAsItsRun(t *testing.T) {
	if testing.Short() {
		t.Skip("exports run on one goroutine")
	}
	t.Parallel()
	for name, test := range map[string]struct {
		experiment string
		args       []string
	}{
		"tune":   {awkward, []string{"tune", "--strategy", "exhaustive"}},
		"record": {"[run]\ncommand = 'echo ok'\nparams = { x = [1, 2], on = [false, true] }", []string{"record", "--samples", "2"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, "hone.toml", test.experiment)
			f.expect(exitDone, test.args...)
			log, compared := f.log(), 0
			// Each of these ends is an unfinished run.
			for end := len(log); end > 0; end -= 1 + len(log)/12 {
				run := sourceOf(log[:end])
				sources := []export.Source{func(_ []events.Kind, deliver func(events.Event) error) error { return run(deliver) }}
				var csv, t4 bytes.Buffer
				f.must(export.WriteTable(&csv, "samples", table.Formats["csv"], sources))
				f.must(export.WriteT4(&t4, sources))
				want, err := replay.RecordingOf("run", run)
				if err != nil {
					continue
				}
				for _, file := range []*bytes.Buffer{&csv, &t4} {
					f.write("export", file.String())
					got, err := replay.OpenRecording(filepath.Join(f.dir, "export"), oracle.Columns{})
					if compared++; err != nil {
						t.Fatalf("%v in\n%s", err, file)
					} else if spellOracle(got) != spellOracle(want) {
						t.Fatalf("after event %d the run is\n%sand its export\n%s", end, spellOracle(want), spellOracle(got))
					}
				}
			}
			if compared < 10 {
				t.Errorf("only %d exports were compared", compared)
			}
		})
	}
}

// duck returns the rows of a query, which runs in the folder of notes.
func (f *fixture) duck(query string) string {
	f.Helper()
	outside := *f
	outside.dir = f.notes
	c := outside.startProgram("duckdb", "-no-init", "-jsonlines", "-c", query)
	if c.status() != 0 {
		f.Fatalf("%s\n%s", query, &c.stderr)
	}
	return c.stdout.String()
}

func (f *fixture) wantRows(query string, rows ...string) {
	f.Helper()
	if got := f.duck(query); strings.TrimSpace(got) != strings.Join(rows, "\n") {
		f.Errorf("%s gives\n%s", query, got)
	}
}

func (f *fixture) exampleQuery(name string) string {
	text, err := os.ReadFile("../../examples/queries/" + name + ".sql")
	f.must(err)
	return "(" + strings.TrimSuffix(string(text), ";\n") + ")"
}

// exportHere runs the command in this process, which saves starting one.
func (f *fixture) exportHere(status int, args ...string) (output string) {
	f.Helper()
	var stdout, stderr strings.Builder
	if got := run(f.Context(), append([]string{"export"}, args...), &stdout, &stderr); got != status {
		f.Fatalf("export %q: exit status %d\n%s", args, got, &stderr)
	}
	return stdout.String() + stderr.String()
}

func TestOtherToolsReadExports(t *testing.T) {
	if testing.Short() {
		t.Skip("exports run on one goroutine")
	}
	t.Parallel()
	f := newFixture(t, "hone.toml", awkward)
	tuned := f.result(f.expect(exitDone, "tune", "--json", "--strategy", "exhaustive"))
	learned := newFixture(t, "hone.toml", printing("echo ok; echo time $((opt * n))",
		"params = { opt = [1, 2, 3], tile = [0.5, 1.0] }\n[inputs]\nn = { min = 1, max = 9 }\n[learn]"))
	learned.expect(exitDone, "learn", "--evaluations", "12")
	note := func(name string) string { return filepath.Join(f.notes, name) }

	t.Run("duckdb", func(t *testing.T) {
		needs(t, "duckdb")
		f := &fixture{t, f.dir, f.notes, f.env}
		for _, name := range export.Tables() {
			f.exportHere(exitDone, f.dir, "--table", name, "-o", note("tuned-"+name+".parquet"))
			f.exportHere(exitDone, learned.dir, "--table", name, "-o", note("learned-"+name+".parquet"))
		}
		label, _ := json.Marshal(awkwardLabel)
		for _, file := range []string{"one.csv", "one.jsonl", "one.parquet"} {
			f.exportHere(exitDone, f.dir, "-o", note(file))
			f.wantRows(`SELECT count(round_id) AS samples, max(value * n * "param.value")::INT AS most, typeof(min(tile)) AS tile, typeof(min("param.value")) AS real,
				typeof(min(warmup)) AS warmup, abs(epoch(now()) - epoch(min(logged_at)::TIMESTAMPTZ))::INT // 3600 AS hours FROM '`+file+`'`,
				fmt.Sprintf(`{"samples":%d,"most":64,"tile":"BIGINT","real":"DOUBLE","warmup":"BOOLEAN","hours":0}`, tuned.Samples))
		}
		f.wantRows(`SELECT count(*) AS differing FROM (SELECT * EXCLUDE (logged_at) FROM 'one.parquet' EXCEPT SELECT * EXCLUDE (logged_at) FROM 'one.jsonl')`, `{"differing":0}`)
		f.wantRows(`SELECT min(opt) AS opt FROM 'one.parquet'`, `{"opt":`+string(label)+`}`)
		f.wantRows(`SELECT min(status) AS status FROM 'one.parquet'`, `{"status":"build_failed"}`)

		f.exportHere(exitDone, f.dir, learned.dir, "-o", note("both.parquet"))
		for _, from := range []string{"'both.parquet'", "read_parquet('*samples.parquet', union_by_name = true)"} {
			f.wantRows(`SELECT min(tile) AS tile, max(opt) AS opt, count(round_id) - count(n) AS lacking, max("param.value") AS value FROM `+from+` GROUP BY run ORDER BY tile`,
				`{"tile":0.5,"opt":"3","lacking":0,"value":null}`, `{"tile":1.0,"opt":"-O2","lacking":0,"value":2.5}`)
		}
		f.wantRows(`SELECT outcome, round(speedup, 6) AS speedup FROM '*runs.parquet' ORDER BY 1`, `{"outcome":"better","speedup":4.0}`, `{"outcome":"done","speedup":null}`)
		f.wantRows(`SELECT count(*) AS builds, count_if(measured_as <> trial)::INT AS twins FROM 'tuned-builds.parquet'`, `{"builds":16,"twins":6}`)
		f.wantRows(`SELECT DISTINCT model FROM 'learned-models.parquet' WHERE measure = 'rmse' AND value BETWEEN low AND high AND samples > 0`, `{"model":"formula"}`)

		ofTuned := " WHERE run = '" + tuned.Run + "'"
		f.wantRows("SELECT value FROM "+f.exampleQuery("fastest")+ofTuned, `{"value":8.0}`, `{"value":4.0}`, `{"value":4.0}`)
		f.wantRows("SELECT sum(count)::INT AS count, round(sum(percent) / 10) AS tenths FROM "+f.exampleQuery("costs")+ofTuned, fmt.Sprintf(`{"count":%d,"tenths":10.0}`, tuned.Samples+tuned.Builds))
		f.wantRows("SELECT status, last_line, configurations FROM "+f.exampleQuery("failures"),
			`{"status":"build_failed","last_line":"=1+1\u001b[2J","configurations":4}`, `{"status":"crashed","last_line":"no room","configurations":1}`)
		f.wantRows("SELECT DISTINCT noise_percent FROM "+f.exampleQuery("noise"), `{"noise_percent":0.0}`)
	})

	t.Run("benchstat", func(t *testing.T) {
		needs(t, "benchstat")
		f := &fixture{t, f.dir, f.notes, f.env}
		f.exportHere(exitDone, f.dir, "--format", "benchstat", "-o", note("bench.txt"))
		c := f.startProgram("benchstat", "-filter", "phase:confirm /n:4 /tile:(1 OR 4)", "-col", "/tile", "-row", "/n", note("bench.txt"))
		if c.status() != 0 || strings.Contains(c.stderr.String(), "bench.txt") {
			t.Error(&c.stderr)
		}
		f.wantText(&c.stdout, "maximized-metric", "size-B", "+300.00%")
	})

	t.Run("a terminal", func(t *testing.T) {
		f := &fixture{t, f.dir, f.notes, f.env}
		outputs := []string{f.expect(exitDone, "events").stdout.String()}
		for _, format := range []string{"csv", "jsonl", "t4", "benchstat"} {
			outputs = append(outputs, f.exportHere(exitDone, f.dir, "--format", format))
		}
		for _, output := range outputs {
			if !strings.Contains(output, "a;=b") || output != printable(output) {
				t.Errorf("the label is missing or raw in %q", output)
			}
		}
	})

	t.Run("refusals", func(t *testing.T) {
		f := &fixture{t, f.dir, f.notes, f.env}
		archive := filepath.Join(f.dir, ".hone", "runs", tuned.Run+".hone")
		for cause, args := range map[string][]string{
			"named twice":       {f.dir, archive},
			"holds one run":     {f.dir, learned.dir, "--format", "t4"},
			"is the run itself": {f.dir, "-o", archive},
			"needs --format":    {f.dir, "--format", "t4", "--table", "builds"},
			"readings":          {f.dir, "--table", "counters"},
		} {
			if message := f.exportHere(exitBadInput, args...); !strings.Contains(message, cause) {
				t.Errorf("%q gives %s", args, message)
			}
		}
		f.exportHere(exitDone, f.dir, learned.dir, "-o", note("both.csv"))
		if !strings.Contains(f.note("both.csv"), ",ok,4.0,") {
			t.Error("a whole value beside another run's lacks its point")
		}
		f.wantText(&f.expect(exitBadInput, "compare", note("both.csv")).stderr, "an oracle has one goal")
	})
}

func TestTheManualNamesEveryColumn(t *testing.T) {
	manual, err := os.ReadFile("../../docs/analytics.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range export.Tables() {
		var header strings.Builder
		if err := export.WriteTable(&header, name, table.Formats["csv"], nil); err != nil {
			t.Fatal(err)
		}
		_, section, _ := strings.Cut(string(manual), "### `"+name+"`")
		section, _, _ = strings.Cut(section, "\n#")
		columns := strings.Split(strings.TrimSpace(header.String()), ",")
		if missing := slices.DeleteFunc(columns, func(column string) bool { return strings.Contains(section, "`"+column+"`") }); len(missing) > 0 {
			t.Errorf("the section on %s lacks %q", name, missing)
		}
	}
}
