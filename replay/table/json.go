package table

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
)

// A jsonWriter writes an object for each row, on a line of its own.
type jsonWriter struct {
	out     *bufio.Writer
	columns []Column
	// keys holds all that comes before each value.
	keys [][]byte
	line []byte
}

func newJSONLines(w io.Writer, columns []Column) Writer {
	j := &jsonWriter{out: bufio.NewWriterSize(w, bufferBytes), columns: columns}
	for _, column := range columns {
		j.keys = append(j.keys, append(appendJSONText([]byte{','}, column.Name), ':'))
	}
	j.keys[0][0] = '{'
	return j
}

func (j *jsonWriter) Write(row []Cell) error {
	line := j.line[:0]
	for i, cell := range row {
		line = append(line, j.keys[i]...)
		switch t := j.columns[i].Type; {
		case !cell.set:
			line = append(line, "null"...)
		case t == Text:
			line = appendJSONText(line, cell.text)
		case t == Time:
			line = append(cell.spell(append(line, '"'), t), '"')
		case t == Amount:
			line = cell.spell(line, Real)
		default:
			line = cell.spell(line, t)
		}
	}
	line = append(line, "}\n"...)
	_, err := j.out.Write(line)
	j.line = line
	return err
}

func (j *jsonWriter) Close() error { return j.out.Flush() }

func appendJSONText(to []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(to, '"'), text...), '"')
	}
	quoted, _ := JSON(text) // any text has a spelling
	return append(to, quoted...)
}

// JSON is json.Marshal that also escapes the control characters beyond ASCII,
// some of which steer terminals.
func JSON(value any) ([]byte, error) {
	text, err := json.Marshal(value)
	if !bytes.ContainsFunc(text, isUnsafe) {
		return text, err
	}
	var safe []byte
	for _, r := range string(text) {
		if !isUnsafe(r) {
			safe = append(safe, string(r)...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			safe = fmt.Appendf(safe, `\u%04x`, unit)
		}
	}
	return safe, nil
}
