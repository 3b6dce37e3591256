package table

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"
)

func write(t rapid.TB, format string, columns []Column, rows ...[]Cell) string {
	var out strings.Builder
	w := Formats[format](&out, columns)
	for _, row := range rows {
		if err := w.Write(row); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEachTypeHasOneSpelling(t *testing.T) {
	columns := []Column{{"t", Text}, {"b", Bool}, {"i", Int}, {"r", Real}, {"a", Amount}, {"at", Time}}
	rows := [][]Cell{
		{OfText("-O3;=1"), OfBool(true), OfInt(-3), OfReal(2), OfReal(2), OfInt(int64(1e18 + 1500))},
		{OfText(""), OfBool(false), OfInt(0).OrNull(), OfReal(math.Inf(1)), OfReal(1e-7), {}},
	}
	for format, want := range map[string]string{
		"csv": "t,b,i,r,a,at\n\"'-O3;=1\",true,-3,2.0,2,\"2001-09-09T01:46:40.000001Z\"\n,false,,,0.0000001,\"\"\n",
		"jsonl": `{"t":"-O3;=1","b":true,"i":-3,"r":2.0,"a":2.0,"at":"2001-09-09T01:46:40.000001Z"}` + "\n" +
			`{"t":"","b":false,"i":null,"r":null,"a":1e-07,"at":null}` + "\n",
	} {
		if got := write(t, format, columns, rows...); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestAnyTextStaysTextAndReadsBack(t *testing.T) {
	awkward := rapid.RuneFrom([]rune("=+-@'\"\\,; \t\r\n\x00\x1b\x7f\u009b\u202e\u00a0\U000e0001aé"))
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(awkward, 0, 5, -1).Draw(t, "text")
		columns, row := []Column{{text, Text}, {"n", Int}}, []Cell{OfText(text), OfInt(1)}
		asCSV, asJSON := write(t, "csv", columns, row), write(t, "jsonl", columns, row)
		if strings.ContainsAny(asCSV+asJSON, "\r\x00\x1b\x7f\u009b\u202e") {
			t.Fatalf("%q or %q would steer a terminal", asCSV, asJSON)
		}
		records, err := csv.NewReader(strings.NewReader(asCSV)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, record := range records {
			if cell := strings.TrimSpace(record[0]); Unguard(cell) != text || strings.IndexAny(cell, "=+-@") == 0 {
				t.Fatalf("its cell is %q", record[0])
			}
		}
		var object map[string]any
		if err := json.Unmarshal([]byte(asJSON), &object); err != nil || object[text] != text {
			t.Fatalf("%s: %v", asJSON, err)
		}
	})
}

func TestParquetKeepsOrderAndNullsAcrossRowGroups(t *testing.T) {
	if testing.Short() {
		t.Skip("a row group is large, and is written on one goroutine")
	}
	long := strings.Repeat("x", groupText/(2*batchRows))
	var rows [][]Cell
	for i := range 3*batchRows + 1 {
		rows = append(rows, []Cell{OfInt(i % 3).OrNull(), OfText(long + string(rune('a'+i%26)))})
	}
	data := []byte(write(t, "parquet", []Column{{"z", Int}, {"a", Text}}, rows...))
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil || len(file.RowGroups()) != 2 || file.Schema().Fields()[0].Name() != "z" {
		t.Fatalf("the file has other row groups or columns: %v", err)
	}
	read, err := parquet.Read[struct {
		Z *int64 `parquet:"z"`
		A string `parquet:"a,optional"`
	}](bytes.NewReader(data), int64(len(data)))
	if err != nil || len(read) != len(rows) {
		t.Fatalf("%d rows: %v", len(read), err)
	}
	for i, row := range read {
		if (row.Z == nil) != (i%3 == 0) || row.Z != nil && *row.Z != int64(i%3) || row.A != rows[i][1].text {
			t.Fatalf("row %d differs", i)
		}
	}
}
