package space

// A Table is a fixed set of points, such as those that an oracle recorded.
// It is never changed, so simulations on several cores can share one.
type Table struct {
	points [][]float64
	rows   map[string]int
}

// NewTable indexes distinct points.
func NewTable(points [][]float64) *Table {
	table := &Table{points: points, rows: make(map[string]int, len(points))}
	for row, point := range points {
		table.rows[Config(point).Key()] = row
	}
	return table
}

// Row returns the position of a point, and whether the table has it.
func (t *Table) Row(config Config) (int, bool) {
	var buffer [128]byte
	row, found := t.rows[string(config.appendKey(buffer[:0]))]
	return row, found
}
