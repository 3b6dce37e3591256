// Package table writes rows of typed cells as CSV, JSON Lines or Parquet.
//
// Rows stream through, and text stays text: no cell can steer a terminal or
// become a spreadsheet's formula.
package table

import (
	"io"
	"math"
	"strconv"
	"strings"
	"time"
)

// A Type is what the cells of a column hold.
type Type int

// The types.
const (
	Text Type = iota
	Bool
	Int
	Real
	// Amount is a Real that CSV spells without an exponent or a needless point.
	Amount
	// Time is in Unix nanoseconds.
	Time
)

// A Column has a name that is unique in its table.
type Column struct {
	Name string
	Type Type
}

// A Cell is one value of its column's type. The zero value is null.
type Cell struct {
	set  bool
	bits uint64
	text string
}

// OfText returns a cell of a Text column.
func OfText[T ~string](text T) Cell { return Cell{set: true, text: string(text)} }

// OfInt returns a cell of an Int or Time column.
func OfInt[T int | int64 | uint64](n T) Cell { return Cell{set: true, bits: uint64(n)} }

// OfBool returns a cell of a Bool column.
func OfBool(truth bool) Cell {
	if truth {
		return OfInt(1)
	}
	return OfInt(0)
}

// OfReal returns a cell of a Real or Amount column, which is null unless x is finite.
func OfReal(x float64) Cell {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return Cell{}
	}
	return Cell{set: true, bits: math.Float64bits(x)}
}

// OrNull returns null in place of a zero or of empty text.
func (c Cell) OrNull() Cell {
	c.set = c.bits != 0 || c.text != ""
	return c
}

// Spell returns the cell as plain text.
func (c Cell) Spell(t Type) string { return string(c.spell(nil, t)) }

func (c Cell) spell(to []byte, t Type) []byte {
	switch {
	case !c.set:
		return to
	case t == Bool:
		return strconv.AppendBool(to, c.bits != 0)
	case t == Int:
		return strconv.AppendInt(to, int64(c.bits), 10)
	case t == Amount:
		return strconv.AppendFloat(to, math.Float64frombits(c.bits), 'f', -1, 64)
	case t == Real:
		start := len(to)
		if to = strconv.AppendFloat(to, math.Float64frombits(c.bits), 'g', -1, 64); !strings.ContainsAny(string(to[start:]), ".e") {
			to = append(to, ".0"...) // or readers take the column for integers
		}
		return to
	case t == Time:
		return time.Unix(0, int64(c.bits)).UTC().AppendFormat(to, "2006-01-02T15:04:05.000000Z")
	}
	return append(to, c.text...)
}

// A Writer takes the rows of one table.
type Writer interface {
	// Write takes a cell for each column, and keeps no hold on the slice.
	Write(row []Cell) error
	// Close completes the table. It leaves the destination open.
	Close() error
}

// A Format begins a table.
type Format func(w io.Writer, columns []Column) Writer

// Formats holds the formats by name.
var Formats = map[string]Format{"csv": newCSV, "jsonl": newJSONLines, "parquet": newParquet}

const bufferBytes = 64 << 10
