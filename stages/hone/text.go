package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"hone/replay/wording"
)

// Reports spell these alike.
var (
	printable       = wording.Printable
	wholeSeconds    = wording.WholeSeconds
	figure          = wording.Figure
	counted         = wording.Counted
	describeSpeedup = wording.Speedup
	describeMeasure = wording.Measure
)

// A page gathers text in which tabs separate aligned columns.
type page struct{ strings.Builder }

func (p *page) linef(format string, args ...any) { p.WriteString(fmt.Sprintf(format, args...) + "\n") }

// verbatim adds a line whose own tabs are not columns.
func (p *page) verbatim(text string) { p.WriteString(strings.ReplaceAll(text, "\t", tabMark) + "\n") }

// tabMark stands for a tab that is content. It cannot be in users' text, which has no NUL.
const tabMark = "\x00"

func (p *page) print(w io.Writer) error {
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(columns, p.String()) // a Builder takes any write
	_ = columns.Flush()
	_, err := io.WriteString(w, printable(strings.ReplaceAll(aligned.String(), tabMark, "\t")))
	return err
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
