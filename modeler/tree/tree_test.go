package tree

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
)

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// disc returns points of five inputs, of class 1 if the first two are near
// the origin. A share of the classes is flipped.
func disc(n int, flipped float64, rng *rand.Rand) Data {
	d := Data{Classes: 2}
	for range n {
		x := []float64{rng.Float64(), rng.Float64(), rng.Float64(), rng.Float64(), rng.Float64()}
		var y float64
		if (math.Hypot(x[0], x[1]) < 0.8) != (rng.Float64() < flipped) {
			y = 1
		}
		d.X, d.Y = append(d.X, x), append(d.Y, y)
	}
	return d
}

func accuracy(classify func([]float64) int, d Data) float64 {
	var right float64
	for i, x := range d.X {
		if classify(x) == int(d.Y[i]) {
			right++
		}
	}
	return right / float64(len(d.X))
}

func TestForestBeatsItsTrees(t *testing.T) {
	rng := newRand()
	train, test := disc(300, 0.1, rng), disc(1000, 0, rng)
	forest := NewForest(train, 30, newRand())
	all, one := accuracy(forest.Classify, test), accuracy(forest[0].Classify, test)
	if all < 0.9 || all < one+0.05 {
		t.Errorf("the forest's accuracy is %v, and one tree's %v", all, one)
	}
	if !reflect.DeepEqual(forest, NewForest(train, 30, newRand())) {
		t.Error("the same seed gave another forest")
	}
}

func TestForestDrawsByWeight(t *testing.T) {
	d := Data{Classes: 3}
	for i := range 300 {
		d.X, d.Y, d.Weights = append(d.X, []float64{0}), append(d.Y, float64(i%3)), append(d.Weights, float64(i%3))
	}
	if p := NewForest(d, 20, newRand()).Predict([]float64{0}); p[0] != 0 || math.Abs(p[2]-2.0/3) > 0.03 {
		t.Errorf("classes weighted 0, 1 and 2 have the probabilities %v", p)
	}
}

func TestRegressionFindsSteps(t *testing.T) {
	d := Data{Categorical: []bool{false, true}}
	for i := range 60 {
		size, label := float64(i/3), i%3
		d.X = append(d.X, []float64{size, float64(label)})
		d.Y = append(d.Y, 10*math.Floor(size/10)+[]float64{1, 4, 2}[label])
	}
	tree := NewRegression(d, 1)
	if len(tree.Nodes) != 9 {
		t.Errorf("%d nodes for two steps by three labels", len(tree.Nodes))
	}
	for _, c := range []struct{ size, label, want float64 }{
		{9.4, 1, 4}, {9.6, 2, 12}, {math.NaN(), 0, 6}, {0, 7, 7.0 / 3},
	} {
		if got := tree.Predict([]float64{c.size, c.label})[0]; math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	if coarse := NewRegression(d, 11); len(coarse.Nodes) != 3 || coarse.Asks(1) {
		t.Errorf("leaves of ten were allowed: %+v", coarse)
	}
}

func TestThresholdsPartAnyNeighbours(t *testing.T) {
	for _, pair := range [][2]float64{{1, math.Nextafter(1, 2)}, {math.Inf(-1), math.Inf(1)}, {1e308, 1.7e308}} {
		tree := NewRegression(Data{X: [][]float64{pair[:1], pair[1:]}, Y: []float64{0, 1}}, 1)
		if tree.Predict(pair[:1])[0] != 0 || tree.Predict(pair[1:])[0] != 1 {
			t.Errorf("%v are not parted", pair)
		}
	}
}

func BenchmarkForest(b *testing.B) {
	d := disc(200, 0.05, newRand())
	for b.Loop() {
		NewForest(d, 10, newRand())
	}
}

func BenchmarkClassify(b *testing.B) {
	d := disc(200, 0.05, newRand())
	forest := NewForest(d, 10, newRand())
	for i := 0; b.Loop(); i++ {
		forest.Classify(d.X[i%len(d.X)])
	}
}
