package report

import "fmt"

// mostPoints bounds a series of a chart.
const mostPoints = 600

// thin returns at most so many of the items, evenly spaced, with the first and the last.
func thin[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	kept := make([]T, most)
	for i := range kept {
		kept[i] = items[i*(len(items)-1)/(most-1)]
	}
	return kept
}

// A series keeps an even selection of the items that it is offered, however many.
type series[T any] struct {
	items []T
	// One in 2^halvings is kept.
	offered, halvings int
}

// offer calls item only if it is to be kept.
func (s *series[T]) offer(item func() T) {
	if s.offered%(1<<s.halvings) == 0 {
		s.items = append(s.items, item())
	}
	if s.offered++; len(s.items) > 2*mostPoints {
		for i := range mostPoints + 1 {
			s.items[i] = s.items[2*i]
		}
		s.items, s.halvings = s.items[:mostPoints+1], s.halvings+1
	}
}

func indexes(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// thinned says, after a name, that not all are drawn.
func thinned(count, most int) string {
	if count <= most {
		return ""
	}
	return fmt.Sprintf(" (%d of %d)", most, count)
}
