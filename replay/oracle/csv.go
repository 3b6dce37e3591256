package oracle

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"hone/replay/table"
)

// A sheet is the rows of a CSV file below its header.
type sheet struct {
	header
	body  []byte // from the header on
	marks decimalMarks
}

// A row has a trimmed cell for each column of the header.
type row struct {
	line  int
	cells []string
}

// openSheet finds the header of a CSV file, which wanted recognises.
func openSheet(text []byte, wanted headerRule) (*sheet, error) {
	if bytes.ContainsRune(text, '\r') { // alone, it ends the rows of Excel's "CSV (Macintosh)"
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	number := 0
	for line := range bytes.Lines(text) {
		if number++; len(line) > maxLineBytes {
			return nil, fmt.Errorf("line %d: a line of a table may be at most %d MiB long", number, maxLineBytes>>20)
		}
	}
	h, err := findHeader(text, wanted)
	return &sheet{header: h, body: text[h.offset:]}, err
}

func readCSV(text []byte, columns Columns) (*Table, error) {
	s, err := openSheet(text, headerRule{
		fewest:  2,
		matches: func(names []string) bool { return isExport(names) || slices.ContainsFunc(names, columns.isSample) },
		missing: "no column holds samples", advice: "name the samples with --value COLUMN",
	})
	if err != nil {
		return nil, err
	}
	read := readTable
	if isExport(s.names) {
		read = readExport
	}
	result, err := read(s, columns)
	if err != nil {
		return nil, err
	}
	if err := s.marks.check(s.delimiter); err != nil {
		return nil, err
	}
	return result, nil
}

func newCSVReader(text []byte, delimiter rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma = delimiter
	r.FieldsPerRecord = -1
	r.TrimLeadingSpace = delimiter != '\t' // it would swallow empty cells
	r.ReuseRecord = true
	return r
}

// eachRow visits the rows that hold data, leaving out empty ones and the
// headers that joining files repeats. A row is valid only during its visit.
func (s *sheet) eachRow(visit func(row) error) error {
	r := newCSVReader(s.body, s.delimiter)
	for rows := 0; ; {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("line %d: %w", s.line-1+syntax.StartLine, syntax.Err)
		}
		if err != nil {
			return err
		}
		line, _ := r.FieldPos(0)
		line += s.line - 1
		filled := trimCells(cells)
		if len(filled) == 0 || slices.EqualFunc(filled, s.names, strings.EqualFold) {
			continue
		}
		if len(cells) < len(s.names) {
			return fmt.Errorf("line %d: %d cells, but the header on line %d has %d; the row is cut short or is not data",
				line, len(cells), s.line, len(s.names))
		}
		if len(filled) > len(s.names) {
			return fmt.Errorf("line %d: %d cells, but the header on line %d has %d; name every column, and quote cells that contain %q",
				line, len(filled), s.line, len(s.names), s.delimiter)
		}
		if rows++; rows > maxRows {
			return fmt.Errorf("line %d: %w", line, errTooManyRows)
		}
		if err := visit(row{line, cells[:len(s.names)]}); err != nil {
			return err
		}
	}
}

// trimCells removes the padding of cells in place, and returns them without the empty ones at the end.
func trimCells(cells []string) []string {
	end := 0
	for i, text := range cells {
		if cells[i] = strings.TrimSpace(text); cells[i] != "" {
			end = i + 1
		}
	}
	return cells[:end]
}

func (s *sheet) cell(r row, column int) cell {
	return cell{line: r.line, column: s.names[column], text: r.cells[column]}
}

func (s *sheet) measurement(r row, column int) (float64, error) {
	return s.marks.measurement(s.cell(r, column))
}

// A sheetPool is a pool whose parameters are some columns of a sheet.
type sheetPool struct {
	*pool
	columns []int
	config  []string
}

func (s *sheet) newPool(columns []int) (sheetPool, error) {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = strings.TrimPrefix(table.Unguard(s.names[column]), ParamPrefix)
	}
	p, err := newPool(names)
	if err != nil {
		return sheetPool{}, fmt.Errorf("line %d: %w", s.line, err)
	}
	for i, column := range columns {
		p.domains[i].declared = strings.HasPrefix(s.names[column], ParamPrefix)
	}
	// Growing by steps would leave as much again behind. A row has a byte for each cell.
	rows := min(bytes.Count(s.body, []byte("\n")), len(s.body)/len(s.names), maxRows)
	p.codes = make([]uint32, 0, rows*len(columns))
	return sheetPool{p, columns, make([]string, len(columns))}, nil
}

func (p sheetPool) addRow(r row, o observation) error {
	for i, column := range p.columns {
		p.config[i] = table.Unguard(r.cells[column])
	}
	if err := p.add(p.config, r.line, o); err != nil {
		return fmt.Errorf("line %d: %w", r.line, err)
	}
	return nil
}
