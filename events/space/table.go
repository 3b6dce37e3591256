package space

import (
	"math"
	"slices"
)

// A Table is a set of points, such as those that an oracle recorded. Once it is
// filled it is never changed, so simulations on several cores can share one.
type Table struct {
	points [][]float64
	// rows is by hash, since keys would take a third as much room as the points.
	rows map[uint64]int
}

// NewTable indexes distinct points.
func NewTable(points [][]float64) *Table {
	table := &Table{points: slices.Clip(points), rows: make(map[uint64]int, len(points))}
	for row, point := range points {
		slot, _, _ := table.find(point)
		table.rows[slot] = row
	}
	return table
}

// Add keeps a point unless the table has it. It returns its position, and whether it is new.
func (t *Table) Add(config Config) (int, bool) {
	slot, row, found := t.find(config)
	if !found {
		row = len(t.points)
		t.rows[slot], t.points = row, append(t.points, config)
	}
	return row, !found
}

// Row returns the position of a point, and whether the table has it.
func (t *Table) Row(config Config) (int, bool) {
	_, row, found := t.find(config)
	return row, found
}

// find goes from the point's hash to the next slot that is free or holds it.
func (t *Table) find(config Config) (slot uint64, row int, found bool) {
	for _, value := range config {
		slot = (slot ^ math.Float64bits(value+0)) * 0x9e3779b97f4a7c15 // adding 0 turns -0 into 0
		slot = (slot ^ slot>>32) + 1
	}
	for ; ; slot++ {
		if row, found = t.rows[slot]; !found || slices.Equal(t.points[row], config) {
			return slot, row, found
		}
	}
}
