package oracle

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
)

// checkStrays refuses a column that its place or its values mark as no
// parameter. Taken for one, it would keep repeats apart, or give a model the answer.
func (p sheetPool) checkStrays(l layout) error {
	varying := 0
	for _, d := range p.domains {
		if len(d.spellings) > 1 {
			varying++
		}
	}
	var prints []uint64
	for i, d := range p.domains {
		if d.declared || len(d.spellings) < 2 || varying == 1 {
			continue
		}
		if d.countsRows(len(p.observations)) {
			return errStray(d.name, "only numbers the rows")
		}
		if first := l.samples[0].index; p.columns[0] > first || p.columns[i] < first {
			continue
		}
		if prints == nil {
			prints = p.fingerprints()
		}
		if 2*len(d.spellings) > len(p.observations) || p.isRedundant(i, prints) {
			return errStray(d.name, "stands after the samples, apart from the parameters, and looks like a result or a note")
		}
	}
	return nil
}

func errStray(name, reason string) error {
	return fmt.Errorf("column %.60q %s; leave it out with --ignore-column, or if it is a parameter name it %.66q", name, reason, ParamPrefix+name)
}

// countsRows reports whether the values go up by one from row to row, for too
// long to be chance.
func (d *domain) countsRows(rows int) bool {
	const fewest = 8
	first, err := strconv.Atoi(d.spellings[0].text)
	if err != nil || rows < fewest || len(d.spellings) != rows {
		return false
	}
	for row, s := range d.spellings {
		if s.text != strconv.Itoa(first+row) {
			return false
		}
	}
	return true
}

var fingerprintSeed = maphash.MakeSeed()

func (p *pool) cellPrint(row, column int) uint64 {
	return maphash.Comparable(fingerprintSeed, [2]uint32{uint32(column), p.codes[row*len(p.domains)+column]})
}

// fingerprints hashes each row as a sum over its cells, so that one can be taken out again.
func (p *pool) fingerprints() []uint64 {
	prints := make([]uint64, len(p.observations))
	for row := range prints {
		for column := range p.domains {
			prints[row] += p.cellPrint(row, column)
		}
	}
	return prints
}

// isRedundant reports whether the other columns tell the same rows apart.
func (p *pool) isRedundant(column int, prints []uint64) bool {
	without := make([]uint64, len(prints))
	for row, whole := range prints {
		without[row] = whole - p.cellPrint(row, column)
	}
	distinct := func(prints []uint64) int { return len(slices.Compact(slices.Sorted(slices.Values(prints)))) }
	return distinct(without) == distinct(prints)
}
