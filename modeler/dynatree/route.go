package dynatree

import "slices"

// A router sends points down every distinct split once, and hands each leaf
// the points that fall in it.
type router struct {
	forest *forest
	leaves []int32 // by cell: particles that have it as a leaf
	first  []int32 // by cell: 1 + its first live split, or 0
	next   []int32 // by split: the same for its cell's next

	points, references [][]float64 // by input, then by point
	box                box         // of the cell in hand
	visit              func(leaf *cell, particles int32, points, references []int32)
}

// A box is a part of the space.
type box struct {
	low, high []float64
	binary    []bool  // inputs that only take their low or their high
	share     float64 // of the whole volume
}

func (c *Cloud) newRouter(points, references [][]float64) *router {
	f := &c.forest
	held := f.census()
	r := &router{
		forest: f, leaves: held.leaves, first: make([]int32, len(f.cells)), next: held.splits,
		points: c.transpose(points), references: c.transpose(references),
		box: box{slices.Clone(c.data.low), slices.Clone(c.data.high), slices.Clone(c.data.binary), 1},
	}
	for i, s := range f.splits {
		if held.splits[i] > 0 {
			r.next[i], r.first[s.cell] = r.first[s.cell], int32(i+1)
		}
	}
	for j, column := range r.points {
		for _, v := range column {
			r.box.low[j], r.box.high[j] = min(r.box.low[j], v), max(r.box.high[j], v)
			r.box.binary[j] = r.box.binary[j] && (v == 0 || v == 1)
		}
	}
	return r
}

func (c *Cloud) transpose(points [][]float64) [][]float64 {
	columns := make([][]float64, len(c.data.columns))
	for j := range columns {
		columns[j] = make([]float64, len(points))
	}
	for i, x := range points {
		c.check(x)
		for j, v := range x {
			columns[j][i] = v
		}
	}
	return columns
}

// descend visits the leaves at and below a cell. It reorders both lists.
func (r *router) descend(cell int32, points, references []int32) {
	if len(points) == 0 {
		return
	}
	if particles := r.leaves[cell]; particles > 0 {
		r.visit(&r.forest.cells[cell], particles, points, references)
	}
	b := &r.box
	for i := r.first[cell]; i > 0; i = r.next[i-1] {
		s := r.forest.splits[i-1]
		p, q := partition(points, r.points[s.input], s.value), partition(references, r.references[s.input], s.value)
		low, high, share := b.low[s.input], b.high[s.input], b.share
		below, above, part := s.value, s.value, (s.value-low)/(high-low)
		if b.binary[s.input] {
			below, above, part = low, high, 0.5
		}
		b.high[s.input], b.share = below, share*part
		r.descend(firstSide(i-1), points[:p], references[:q])
		b.low[s.input], b.high[s.input], b.share = above, high, share*(1-part)
		r.descend(firstSide(i-1)+1, points[p:], references[q:])
		b.low[s.input], b.share = low, share
	}
}

// partition moves the points with at most value in column to the front, and
// returns their number.
func partition(points []int32, column []float64, value float64) int {
	count := 0
	for i, p := range points {
		points[i], points[count] = points[count], p
		count += one(column[p] <= value)
	}
	return count
}

func indices(n int) []int32 {
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}
