package distil

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/heuristic"
)

// product climbs through the exponents of the inputs, from those of the given
// questions and from the product of all inputs. It returns the best question
// without its threshold, or nil if that has a single factor.
func (f *search) product(starts ...*heuristic.Question) *heuristic.Question {
	all := &heuristic.Question{}
	for k, a := range f.axes {
		if f.sizes[k] != nil && len(all.Left) < maxFactors {
			all.Left = append(all.Left, a.Index)
		}
	}
	if len(all.Left) < 2 || len(f.votes) < 2 {
		return nil
	}
	var best []int
	least := math.Inf(1)
	for _, start := range append(starts, all) {
		if start == nil {
			continue
		}
		if powers, flaw := f.climb(f.powersOf(start)); flaw < least {
			best, least = powers, flaw
		}
	}
	q := &heuristic.Question{}
	for k, power := range best {
		q.Left = append(q.Left, slices.Repeat([]int{f.axes[k].Index}, max(power, 0))...)
		q.Right = append(q.Right, slices.Repeat([]int{f.axes[k].Index}, max(-power, 0))...)
	}
	if len(q.Left) == 0 {
		q.Left, q.Right = q.Right, nil
	}
	if len(q.Left)+len(q.Right) < 2 {
		return nil
	}
	return q
}

func (f *search) powersOf(q *heuristic.Question) []int {
	powers := make([]int, len(f.axes))
	for k, a := range f.axes {
		for i, input := range slices.Concat(q.Left, q.Right) {
			switch {
			case input != a.Index || f.sizes[k] == nil:
			case i < len(q.Left):
				powers[k]++
			default:
				powers[k]--
			}
		}
	}
	return powers
}

// climb changes one exponent at a time, by one or, after doubling all, by a half.
func (f *search) climb(powers []int) ([]int, float64) {
	least := f.rate(powers)
	for from := []int(nil); !slices.Equal(from, powers); {
		from = powers
		for k := range from {
			for _, move := range [][2]int{{1, 1}, {1, -1}, {2, 1}, {2, -1}} {
				other := make([]int, len(from))
				for j, power := range from {
					other[j] = move[0] * power
				}
				other[k] += move[1]
				if flaw := f.rate(other); flaw < least {
					powers, least = other, flaw
				}
			}
		}
	}
	return powers, least
}

// rate returns the flaw of the best cut through a product. It counts into bins
// on a log scale, which is far quicker than sorting.
func (f *search) rate(powers []int) float64 {
	factors := 0
	for k, power := range powers {
		if power != 0 && f.sizes[k] == nil || power < 0 && f.axes[k].Min == 0 {
			return math.Inf(1)
		}
		factors += max(power, -power)
	}
	if factors == 0 || factors > maxFactors {
		return math.Inf(1)
	}
	f.logs = append(f.logs[:0], make([]float64, len(f.votes))...)
	for k, power := range powers {
		if power != 0 {
			for i, v := range f.votes {
				f.logs[i] += float64(power) * f.sizes[k][v.Row]
			}
		}
	}
	low, classes, bins := floats.Min(f.logs), len(f.All.Sums), min(len(f.votes), 512)
	scale := float64(bins-1) / (floats.Max(f.logs) - low + 1e-9)
	f.bins = append(f.bins[:0], make([]float64, bins*classes)...)
	for i, v := range f.votes {
		f.bins[int((f.logs[i]-low)*scale)*classes+f.class(v)] += v.Weight
	}
	clear(f.Left.Sums)
	most := 0.0
	for bin := range slices.Chunk(f.bins, classes) {
		for class, weight := range bin {
			f.Left.Sums[class] += weight
		}
		most = max(most, f.score(f.Left.Sums))
	}
	return f.flaw(most, factors)
}
