package distil

import (
	"math/rand/v2"
	"slices"
	"testing"

	"hone/modeler/domain"
)

func TestFindsARoundProduct(t *testing.T) {
	inputs, rng := slices.Repeat([]domain.Input{{Min: 1, Max: 300, Integer: true}}, 3), rand.New(rand.NewPCG(1, 2))
	var lessons []Lesson
	for range 1000 {
		x := []float64{float64(1 + rng.IntN(300)), float64(1 + rng.IntN(300)), float64(1 + rng.IntN(300))}
		costs := []float64{1, 0}
		if x[0]*x[0]*x[2] <= 1e6 {
			slices.Reverse(costs)
		}
		lessons = append(lessons, Lesson{x, costs})
	}
	tree := Tree(inputs, lessons, 0)
	if q := tree.Nodes[0].Question; len(tree.Nodes) != 3 || !slices.Equal(q.Left, []int{0, 0, 2}) || q.Threshold != 1e6 {
		t.Errorf("got %d nodes under %+v", len(tree.Nodes), q)
	}
}
