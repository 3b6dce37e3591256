package surrogate

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// dense returns the covariance matrix of points, computed the slow way.
func dense(p *process, points [][]float64) *mat.Dense {
	k := mat.NewDense(len(points), len(points), nil)
	for i, x := range points {
		for j, y := range points {
			v, _ := covariance(p.distance(x, y))
			k.Set(i, j, v)
		}
		k.Set(i, i, k.At(i, i)+p.noise)
	}
	return k
}

func pointsOf(observed []Observation) [][]float64 {
	var points [][]float64
	for _, o := range observed {
		points = append(points, o.X)
	}
	return points
}

func fitted(p problem, n int) (*Model, *process) {
	m := New(p.box)
	return m, newProcess(m.features, newTrainingSet(sample(p.box, n, p.loss, seeded(1)), m.capacity()), nil)
}

func TestInverseAgreesWithGonum(t *testing.T) {
	_, p := fitted(tiling(), 25)
	var want mat.Dense
	if err := want.Inverse(dense(p, pointsOf(p.observed))); err != nil {
		t.Fatal(err)
	}
	for i, row := range p.Factor.Inverse() {
		if !floats.EqualApprox(row, want.RawRowView(i)[:i+1], 1e-8) {
			t.Fatalf("row %d is %v, want %v", i, row, want.RawRowView(i)[:i+1])
		}
	}
}

func TestLazyRankingAgreesWithExactScores(t *testing.T) {
	task := tiling()
	m, p := fitted(task, 60)
	h := History{Observed: p.observed, Pending: [][]float64{task.baseline}}
	data := trainingSet{p.observed, p.Targets}
	s := m.newSearch(p, m.newAdviser(nil, nil, data), m.fitCost(data), h)
	s.fill(h.Observed, Plan(h), 1, seeded(1))

	points := append(pointsOf(p.observed), task.baseline)
	var inverse mat.Dense
	if err := inverse.Inverse(dense(p, points)); err != nil {
		t.Fatal(err)
	}
	previous := math.Inf(1)
	for c := s.popBest(); c != nil; c = s.popBest() {
		k := mat.NewVecDense(len(points), nil)
		for i, x := range points {
			v, _ := covariance(p.distance(c.x, x))
			k.SetVec(i, v)
		}
		if want := priorVariance - mat.Inner(k, &inverse, k); math.Abs(c.variance-want) > 1e-8 {
			t.Fatalf("variance at %v is %v, want %v", c.x, c.variance, want)
		}
		if c.score > previous*(1+1e-9) {
			t.Fatalf("score %v came after %v", c.score, previous)
		}
		previous = c.score
	}
}

func TestLearnsWhichInputMatters(t *testing.T) {
	_, p := fitted(problem{
		box:  boxOf(slices.Repeat([]Input{labels(4)}, 6)...),
		loss: func(x []float64) float64 { return x[2] },
	}, 40)
	for range 10 {
		p.learn()
	}
	for i, w := range p.weights {
		if i != 2 && w > p.weights[2]/10 {
			t.Errorf("idle input %d has weight %v beside %v", i, w, p.weights[2])
		}
	}
}

func TestThinKeepsTheBestAndTheLatest(t *testing.T) {
	order := seeded(1).Perm(1000)
	kept := thin(order, 40)
	if len(kept) != 40 || !slices.Equal(kept[:10], order[:10]) {
		t.Errorf("kept %v, want 40 starting with %v", kept, order[:10])
	}
	for i := 990; i < 1000; i++ {
		if !slices.Contains(kept, i) {
			t.Errorf("dropped observation %d", i)
		}
	}
}

func TestFingerprintIgnoresTheSignOfZero(t *testing.T) {
	if fingerprint([]float64{math.Copysign(0, -1)}) != fingerprint([]float64{0}) {
		t.Error("-0 and 0 count as different points")
	}
}

func TestEqualValuesShareARank(t *testing.T) {
	if got, want := ranks([]float64{5, 1, 5, 9}), []float64{1.5, 0, 1.5, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
