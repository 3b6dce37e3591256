package table

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
)

const (
	// groupCells and groupText bound a row group, which is held in memory until it is whole.
	groupCells, groupText = 2 << 20, 32 << 20
	// batchRows is how many rows are turned into columns at once.
	batchRows = 128
)

type parquetWriter struct {
	out     *parquet.GenericWriter[any]
	columns []Column
	// batch holds the waiting values by column, and texts their bytes.
	batch [][]parquet.Value
	texts []byte
	// cells and text measure the row group so far.
	cells, text int
}

// An orderedGroup keeps its columns' order, where parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return slices.Clone(g.fields) }

func newParquet(w io.Writer, columns []Column) Writer {
	root := orderedGroup{Group: parquet.Group{}}
	options := []parquet.WriterOption{parquet.Compression(&parquet.Snappy), parquet.PageBufferSize(bufferBytes)}
	for _, column := range columns {
		if column.Type == Text {
			// DuckDB 1.5 answers min and max with the first eight bytes of exact bounds.
			options = append(options, parquet.SkipPageBounds(column.Name))
		}
		node := parquet.Optional(column.Type.node())
		root.Group[column.Name] = node
		root.fields = append(root.fields, parquet.Group{column.Name: node}.Fields()...)
	}
	out := parquet.NewGenericWriter[any](w, append(options, parquet.NewSchema("hone", root))...)
	return &parquetWriter{out: out, columns: columns, batch: make([][]parquet.Value, len(columns))}
}

func (t Type) node() parquet.Node {
	switch t {
	case Bool:
		return parquet.Leaf(parquet.BooleanType)
	case Int:
		return parquet.Int(64)
	case Real, Amount:
		return parquet.Leaf(parquet.DoubleType)
	case Time:
		return parquet.Timestamp(parquet.Microsecond)
	}
	return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
}

func (p *parquetWriter) Write(row []Cell) error {
	for i, cell := range row {
		value := parquet.NullValue().Level(0, 0, i)
		if cell.set {
			value = p.value(cell, p.columns[i].Type).Level(0, 1, i)
		}
		p.batch[i] = append(p.batch[i], value)
	}
	if len(p.batch[0]) < batchRows {
		return nil
	}
	if err := p.writeBatch(); err != nil || p.cells < groupCells && p.text < groupText {
		return err
	}
	p.cells, p.text = 0, 0
	return p.out.Flush()
}

func (p *parquetWriter) value(cell Cell, t Type) parquet.Value {
	switch t {
	case Bool:
		return parquet.BooleanValue(cell.bits != 0)
	case Int:
		return parquet.Int64Value(int64(cell.bits))
	case Real, Amount:
		return parquet.DoubleValue(math.Float64frombits(cell.bits))
	case Time:
		return parquet.Int64Value(int64(cell.bits) / 1000)
	}
	start := len(p.texts)
	p.texts = append(p.texts, strings.ToValidUTF8(cell.text, "\uFFFD")...)
	return parquet.ByteArrayValue(p.texts[start:])
}

func (p *parquetWriter) writeBatch() error {
	for i, column := range p.out.ColumnWriters() {
		if _, err := column.WriteRowValues(p.batch[i]); err != nil {
			return err
		}
		p.cells, p.batch[i] = p.cells+len(p.batch[i]), p.batch[i][:0]
	}
	p.text, p.texts = p.text+len(p.texts), p.texts[:0]
	return nil
}

func (p *parquetWriter) Close() error { return errors.Join(p.writeBatch(), p.out.Close()) }
