package oracle

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"hone/events/space"
)

func TestEverydayFormsGiveTheCleanResult(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	prefix := func(p string) func(string) string { return func(s string) string { return p + s } }
	forms := map[string]func(string) string{
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"byte-order mark":  prefix("\ufeff"),
		"tabs":             replace(",", "\t"),
		"semicolons":       replace(",", ";"),
		"decimal commas":   replace(",", ";", ".", ","),
		"padding":          replace(",", " ,  "),
		"empty rows":       replace("\n", "\n\n,,,\n"),
		"empty last cells": replace("\n", ",,\n"),
		"letter case":      replace("time_s", "Time_S", "build_s", "BUILD S", "status", "Status", "true", "TRUE", "Run", "RUN"),
		"title":            prefix("Runs of the 5\" kernel\nRun date,2026-01-02\n\n"),
		"separator line":   prefix("sep=,\n"),
		"no last newline":  strings.TrimSpace,
		"repeated header":  func(s string) string { return s + s[:strings.Index(s, "\n")+1] },
		"notes": func(s string) string {
			return strings.Replace(strings.ReplaceAll(s, "\n", ",looks fine\n"), "looks fine", "Remarks", 1)
		},
		"CR, and notes of two lines": func(s string) string {
			return strings.Replace(strings.ReplaceAll(s, "\n", ",\"looks\nfine\"\r"), "looks\nfine", "Remarks", 1)
		},
		"UTF-16": func(s string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		},
	}
	for _, name := range []string{"table.csv", "foreign.csv", "export.csv"} {
		for form, save := range forms {
			t.Run(name+"/"+form, func(t *testing.T) {
				wantEqual(t, mustRead(t, save(fixture(t, name)), runColumns), fixtures[name])
			})
		}
	}
}

func TestTableColumns(t *testing.T) {
	one := []float64{1}
	for _, c := range []struct {
		name, text string
		columns    Columns
		want       Point
	}{
		{"repeats pool", "a,build_s,time_s\n1,2,1\n1.0,,\n1,4,3\n", Columns{}, timed(one, 3, 2, 1, 3)},
		{"not times", "a,time_s_1,time_s_2,time_s_3,time_s_4,time_s_5\n1,0,-1,inf,NaN,2\n", Columns{}, timed(one, 0, 2, 2)},
		{"named", "id,a,cc (ms),PERF-\n7,1,500,250\n", Columns{[]string{"perf-"}, "cc (ms)", []string{"i*"}, "ms"}, timed(one, 0.5, 0.25, 0.25)},
		{"name that is also a glob", "a,t [us]\n1,250000\n", Columns{Samples: []string{"t [us]"}}, timed(one, 0, 0.25, 0.25)},
		{"wide brackets", "a,Run（ms）\n1,250\n", runColumns, timed(one, 0, 0.25, 0.25)},
		{"some of ours", "a,time_s_1,time_s_2\n1,9,2\n", Columns{Samples: []string{"time_s_2"}, Unit: "ms"}, timed(one, 0, 2, 2)},
		{"row numbers", ",a,time_s\n0,1,2\n", Columns{Ignore: []string{""}}, timed(one, 0, 2, 2)},
		{"margin", ",a,time_s\n,1,2\n", Columns{}, timed(one, 0, 2, 2)},
		{"quoted decimal comma", "a,time_s\n1,\"0,5\"\n", Columns{}, timed(one, 0, 0.5, 0.5)},
	} {
		t.Run(c.name, func(t *testing.T) {
			wantEqual(t, mustRead(t, c.text, c.columns), &Table{Params: []Param{{"a", space.Int, nil}}, Points: []Point{c.want}})
		})
	}
}

func TestRecurringWordMayStandAmongNumbers(t *testing.T) {
	got := mustRead(t, "level,b,time_s\n2,0,1\nfast,0,1\nfast,1,1\n", Columns{})
	wantEqual(t, got.Params[0], Param{"level", space.Text, []string{"2", "fast"}})
}

func TestParametersThatMightPassForStrays(t *testing.T) {
	for text, want := range map[string]string{
		"a,time_s,b\n1,2,1\n1,2,2\n2,2,1\n2,2,2\n":               "[{a int []} {b int []}]",
		"time_s,a,b\n2,1,5\n2,2,6\n":                             "[{a int []} {b int []}]",
		"a,time_s,param.b\n1,2,5\n2,2,6\n":                       "[{a int []} {b int []}]",
		"n,time_s\n1,2\n2,2\n3,2\n4,2\n5,2\n6,2\n7,2\n8,2\n":     "[{n int []}]",
		"param.time,param.notes,time_s\n8,1,2\nauto,0,2\n,0,2\n": "[{time text [ 8 auto]} {notes int []}]",
	} {
		wantEqual(t, fmt.Sprint(mustRead(t, text, Columns{}).Params), want)
	}
}

func TestTableRefusals(t *testing.T) {
	for text, message := range map[string]string{
		"title\na;b;PERF\n1;2;3\n":                      `line 2: no column holds samples; the columns are "a", "b", "PERF"; name the samples with --value COLUMN`,
		"a,time_s\n":                                    "no measurements",
		"a,time_s\n1,\n2,0\n":                           "no configuration succeeded",
		"build_s,time_s\n1,1\n":                         "line 1: there are no parameters",
		"a,a,time_s\n1,2,3\n":                           `line 1: two columns are named "a"`,
		"title\na,b,time_s\n1,2,3\n1,2":                 "line 4: 2 cells, but the header on line 2 has 3",
		"a,time_s\n1,0,5\n":                             "line 2: 3 cells",
		"title\na,time_s\n\"1,2\n3,4\n":                 "line 3: extraneous or missing \"",
		"1,2\na,time_s\n3,4\n":                          "line 1: data above the header on line 2",
		",a,time_s\n0,1,2\n":                            `line 2: column 1 holds "0" but has no name`,
		"a,time_s\n1,2 s\n":                             `line 2: "2 s" in column "time_s" is not a number`,
		"a,time_s\n1,2\n2,2\nTotal,4\n":                 `line 4: "Total" in column "a" is not a number`,
		"a,time_s\n1,2\nNA,2\nNA,4\n":                   `line 3: "NA" in column "a" is not a number`,
		"a,time_s\n1,2\n,2\n,4\n":                       `line 3: "" in column "a" is not a number`,
		"a,time_s\n1 024,2\n2 048,2\n":                  `line 2: "1 024" in column "a" is a formatted number`,
		"a,time_s\n\"1,024\",0.5\n":                     `line 2: "1,024" in column "a" has a comma, but line 2: "0.5"`,
		"a;time_s\n1.024;0,5\n":                         `line 2: "1.024" in column "a" has a point`,
		"a\ttime_s\n1,024\t5\n":                         `line 2: "1,024" in column "a" could be a decimal or a number of thousands`,
		"a;time_s\n1;1.500\n":                           `line 2: "1.500" in column "time_s" could be`,
		"a,time_s,time_s.1\n1,2,3\n":                    `line 1: column "time_s.1" is named like a measurement`,
		"a,time_s,Build (ms)\n1,2,3\n":                  `line 1: column "Build (ms)" is named like a measurement`,
		"ID,a,time_s\nx,1,2\n":                          `line 1: column "ID" is named like a result or a note; leave it out with --ignore-column, or if it is a parameter name it "param.ID"`,
		"a,time_s,host\n1,2,x\n2,2,x\n3,2,y\n4,2,y\n":   `column "host" stands after the samples`,
		"a,time_s,KB\n1,2,70\n1,2,71\n2,2,72\n2,2,73\n": `column "KB" stands after the samples`,
		"Nr,a,time_s\n1,0,2\n2,0,2\n3,0,2\n4,0,2\n5,1,2\n6,1,2\n7,1,2\n8,1,2\n": `column "Nr" only numbers the rows`,
		"a,time_s,build_s,Build_S\n1,2,3,4":                                     `both "build_s" and "Build_S"`,
	} {
		wantRefusal(t, text, Columns{}, message)
	}
	wantRefusal(t, fixture(t, "foreign.csv"), Columns{Samples: []string{"Run1 (ms)"}}, `"Run2 (ms)" is named like a measurement`)
}

func TestExportOfAMetric(t *testing.T) {
	text := strings.NewReplacer("minimize", "maximize", ",s,", ",,", "ok,0.25", "ok,10", "ok,0.75", "ok,30").Replace(fixture(t, "export.csv"))
	got := mustRead(t, text, Columns{})
	wantEqual(t, got.Maximize, true)
	wantEqual(t, got.Points[0], Point{[]float64{1, 16, 0.5}, 1.5, []float64{10, 30}, []float64{0.25, 0.75}, 20, false})
}

func TestExportKeepsTextThatLooksLikeNumbers(t *testing.T) {
	text := strings.NewReplacer(",16,", ",3.1,", ",1024,", ",3.10,", "'-O2", `"1,2"`, "'-O3", "''x").Replace(fixture(t, "export.csv"))
	got := mustRead(t, text, Columns{})
	wantEqual(t, got.Params[:2], []Param{{"opt", space.Text, []string{"", "'x", "1,2"}}, {"tile", space.Text, []string{"3.1", "3.10", "32"}}})
}

func TestExportRefusals(t *testing.T) {
	for _, c := range []struct{ old, new, message string }{
		{"n=512,crash", "n=64,crash", `line 6: "n=64" in column "input" differs from "n=512" on line 3; an oracle holds one input`},
		{"true,minimize", "true,maximize", "line 7: \"maximize\" in column \"goal\" differs"},
		{"minimize", "least", "neither minimize nor maximize"},
		{"s,true", "s,WAHR", `line 2: "WAHR" in column "warmup"`},
		{"wall_s", "wall", `line 1: this sample export lacks the column "wall_s"`},
		{"minimize,0.25", "minimize,", `line 3: "" in column "wall_s" is not a time`},
		{",1024,", `,"1,024",`, `line 4: "1,024" in column "tile" is a formatted number`},
	} {
		wantRefusal(t, strings.ReplaceAll(fixture(t, "export.csv"), c.old, c.new), Columns{}, c.message)
	}
}
