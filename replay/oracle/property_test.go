package oracle

import (
	"encoding/csv"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// saved writes rows as someone might, in any mixture of ways.
func saved(t *rapid.T, rows [][]string) string {
	maybe := func(name string) bool { return rapid.Bool().Draw(t, name) }
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "delimiter"), maybe("CRLF")
	if maybe("byte-order mark") {
		text.WriteString("\ufeff")
	}
	if maybe("title") {
		text.WriteString("Größen; run 3, \"quiet\n\n")
	}
	commas, margin, notes := maybe("decimal commas"), maybe("margin"), maybe("notes")
	for i, row := range rows {
		var cells []string
		if margin {
			cells = append(cells, "")
		}
		for _, cell := range row {
			if commas {
				cell = strings.ReplaceAll(cell, ".", ",")
			}
			if i == 0 && strings.HasPrefix(cell, "time") && maybe("capitals") {
				cell = strings.ToUpper(cell)
			}
			cells = append(cells, cell+strings.Repeat(" ", rapid.IntRange(0, 1).Draw(t, "padding")))
		}
		if notes {
			cells = append(cells, map[bool]string{true: "Notes", false: "a; b, c"}[i == 0])
		}
		_ = w.Write(cells)
		if maybe("empty row") {
			_ = w.Write(make([]string, len(cells)))
		}
	}
	w.Flush()
	return text.String()
}

func TestAnyMixtureOfFormsGivesTheCleanResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := [][]string{{"tile", "kind", "ratio", "time_s_1", "time_s_2"}}
		decimal := rapid.Map(rapid.IntRange(1, 1e8), func(n int) string { return fmt.Sprintf("%.4f", float64(n)/1e4) })
		for range rapid.IntRange(1, 7).Draw(t, "rows") {
			rows = append(rows, []string{
				strconv.Itoa(rapid.IntRange(-9, 5000).Draw(t, "tile")), rapid.SampledFrom([]string{"-O2", "größe", "a b"}).Draw(t, "kind"),
				decimal.Draw(t, "ratio"), decimal.Draw(t, "first"), rapid.OneOf(rapid.Just(""), decimal).Draw(t, "second"),
			})
		}
		var clean strings.Builder
		_ = csv.NewWriter(&clean).WriteAll(rows)
		want, err := Read(strings.NewReader(clean.String()), Columns{})
		if err != nil {
			t.Fatal(err)
		}
		text := saved(t, rows)
		if got, err := Read(strings.NewReader(text), Columns{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q\ngave %+v, %v\nwant %+v", text, got, err, want)
		}
	})
}

// FuzzNumber checks that a cell which is taken as a number means what it says.
func FuzzNumber(f *testing.F) {
	for _, text := range []string{"1.5", "−0,25", "1e-3", "+7", "0x10", "1_000", "1,2,3", "Inf", "1e999", "１"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		x, isNumber := parseTypedNumber(text)
		if !isNumber {
			return
		}
		var scanned float64
		_, err := fmt.Sscan(strings.NewReplacer(",", ".", "−", "-").Replace(text), &scanned)
		if err != nil || x != scanned || math.IsInf(x, 0) || isMissing(text) || strings.Trim(text, "0123456789.,eE+-−") != "" {
			t.Errorf("%q was read as %v", text, x)
		}
	})
}
