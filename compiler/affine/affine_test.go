package affine

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Against a search of all points of a box: no integer point is ever lost, and few empty sets go unproven.
func TestEliminationIsSound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"x", "y", "z"}
	var empty, proven int
	for range 300 {
		var sums []Sum
		for _, name := range names {
			sums = append(sums, Of(name).Shift(2), Constant(2).Minus(Of(name)))
		}
		for range 4 {
			sum := Constant(random.Int64N(9) - 5)
			for _, name := range names {
				sum = sum.Add(random.Int64N(7)-3, Of(name))
			}
			sums = append(sums, sum)
		}
		shadow, found := Project(sums, []string{"z"}), false
		for point := range int64(125) {
			fails := func(s Sum) bool { return s[""]+s["x"]*(point%5-2)+s["y"]*(point/5%5-2)+s["z"]*(point/25-2) < 0 }
			if !slices.ContainsFunc(sums, fails) {
				if found = true; slices.ContainsFunc(shadow, fails) || !Feasible(sums) {
					t.Fatalf("a point of %v was lost", sums)
				}
			}
		}
		if !found {
			if empty++; !Feasible(sums) {
				proven++
			}
		}
	}
	if empty < 50 || proven < empty*9/10 {
		t.Errorf("%d of %d empty sets were proven so", proven, empty)
	}
}

func TestSumsReadAsC(t *testing.T) {
	sum := Of("i").Times(Of("n")).Add(-2, Of("j")).Shift(-1).Substitute(map[string]Sum{"i": Of("i").Shift(1), "j": Of("i")})
	if got := sum.String() + ", " + sum.Minus(sum).String(); got != "-2*i + i*n + n - 1, 0" {
		t.Error(got)
	}
}
