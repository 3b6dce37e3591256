package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
)

// printable escapes what would steer a terminal, as a program's output or a
// parameter's value might.
func printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return safe.String()
}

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

func wholeSeconds(seconds float64) string {
	return time.Duration(seconds * float64(time.Second)).Round(time.Second).String()
}

// figure gives about three significant digits, without an exponent for large numbers.
func figure(x float64) string {
	switch {
	case math.IsInf(x, 1):
		return "never"
	case x >= 100:
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
