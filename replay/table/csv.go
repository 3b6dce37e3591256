package table

import (
	"bufio"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A csvWriter also quotes semicolons and tabs, which encoding/csv cannot be
// told to. Spreadsheets split at them, and what followed could be a formula.
type csvWriter struct {
	out     *bufio.Writer
	columns []Column
	line    []byte
}

func newCSV(w io.Writer, columns []Column) Writer {
	c := &csvWriter{out: bufio.NewWriterSize(w, bufferBytes), columns: columns}
	for _, column := range columns {
		c.line = append(appendCSVText(c.line, column.Name), ',')
	}
	_ = c.endLine() // the buffer keeps an error for the next call
	return c
}

func (c *csvWriter) Write(row []Cell) error {
	for i, cell := range row {
		switch t := c.columns[i].Type; t {
		case Text:
			c.line = append(appendCSVText(c.line, cell.text), ',')
		case Time:
			// DuckDB guesses from the first rows whether a file has quotes at all.
			c.line = append(cell.spell(append(c.line, '"'), t), '"', ',')
		default:
			c.line = append(cell.spell(c.line, t), ',')
		}
	}
	return c.endLine()
}

func (c *csvWriter) endLine() error {
	c.line[len(c.line)-1] = '\n'
	_, err := c.out.Write(c.line)
	c.line = c.line[:0]
	return err
}

func (c *csvWriter) Close() error { return c.out.Flush() }

func appendCSVText(to []byte, text string) []byte {
	if isWord(text) {
		return append(to, text...)
	}
	if text = Guard(text); !strings.ContainsAny(text, ",;\"\t\n") {
		return append(to, text...)
	}
	return append(append(append(to, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

// isWord reports whether text has only digits, small letters and inner dashes, as most cells do.
func isWord(text string) bool {
	for i, c := range []byte(text) {
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && (c != '-' || i == 0) {
			return false
		}
	}
	return true
}

const formulaStarts = "=+-@'\t\r"

// Guard puts an apostrophe before text, such as -O3, that a spreadsheet would
// take for a formula. Text that would steer a terminal, or lose its padding, is
// written after the apostrophe as a string literal with escapes.
func Guard(text string) string {
	switch {
	case text == "":
	case strings.ContainsFunc(text, isUnsafe) || !utf8.ValidString(text) || strings.TrimSpace(text) != text:
		return "'" + strconv.QuoteToGraphic(text)
	case strings.IndexByte(formulaStarts, text[0]) >= 0:
		return "'" + text
	}
	return text
}

// Unguard is the inverse of Guard.
func Unguard(cell string) string {
	if strings.HasPrefix(cell, `'"`) {
		if text, err := strconv.Unquote(cell[1:]); err == nil {
			return text
		}
	}
	if len(cell) > 1 && cell[0] == '\'' && strings.IndexByte(formulaStarts, cell[1]) >= 0 {
		return cell[1:]
	}
	return cell
}

func isUnsafe(r rune) bool {
	return (r < ' ' || r > '~') && r != '\n' && r != '\t' && !unicode.IsGraphic(r)
}
