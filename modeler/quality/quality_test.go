package quality

import (
	"math"
	"slices"
	"testing"
)

func want(t *testing.T, report Report, name string, value float64) Measure {
	t.Helper()
	m, found := report.Find(name)
	if !found || math.Abs(m.Value-value) > 1e-9 || m.Low > m.Value || m.High < m.Value {
		t.Errorf("%s is %+v, want %v", name, m, value)
	}
	return m
}

func TestKappaDiscountsChance(t *testing.T) {
	// The table is 20 5 / 10 15, so chance agrees half the time.
	truth := slices.Concat(slices.Repeat([]int{0}, 25), slices.Repeat([]int{1}, 25))
	predicted := slices.Concat(slices.Repeat([]int{0}, 20), slices.Repeat([]int{1}, 5), slices.Repeat([]int{0}, 10), slices.Repeat([]int{1}, 15))
	report := Classes(truth, predicted)
	want(t, report, Kappa, 0.4)
	if accuracy := want(t, report, Accuracy, 0.7); math.Abs(accuracy.Low-0.5625) > 1e-3 || math.Abs(accuracy.High-0.8090) > 1e-3 {
		t.Errorf("Wilson's interval of 35 in 50 is %+v", accuracy)
	}
	want(t, Classes([]int{0, 0, 0, 1}, []int{0, 0, 0, 0}), Kappa, 0)
	want(t, Classes([]int{2, 2}, []int{2, 2}), Kappa, 1)
}

func TestTimeLostLeavesFailuresApart(t *testing.T) {
	fails := math.Inf(1)
	// The third variant would be the best fixed one, did it not fail.
	losses := [][]float64{{0, math.Log(4), 0}, {math.Log(8), 0, 0}, {math.Log(2), 0, 0}, {0, 0, fails}}
	report := Choices(losses, []int{0, 1, 1, 0}, []int{0, 1, 0, 2})
	want(t, report, Accuracy, 0.5)
	want(t, report, FailureRate, 0.25)
	want(t, report, TimeLost, math.Cbrt(2)-1)
	want(t, report, TimeLostToFixed, math.Cbrt(2.0/4)-1)
}

func TestErrorsAreInTheValuesOwnUnit(t *testing.T) {
	report := Values([]float64{math.Log(1), math.Log(8)}, []float64{math.Log(2), math.Log(4)})
	want(t, report, MAE, 2.5)
	want(t, report, RMSE, math.Sqrt(8.5))
	want(t, report, LogRMSE, math.Ln2)
}

func TestATargetNeedsItsWholeInterval(t *testing.T) {
	target := Target{Accuracy, 0.9}
	for cases, met := range map[int]bool{10: false, 30: false, 40: true} {
		right := make([]int, cases)
		if seems, sure := target.Judge(Classes(right, right), cases); !seems || sure != met {
			t.Errorf("%d right of as many: seems %t, sure %t", cases, seems, sure)
		}
	}
}
