package timing

import (
	"math"
	"math/rand/v2"
	"slices"
)

// An example is a point with a value to learn.
type example struct {
	x     []float64
	y     float64
	count int // of the samples behind y, if known
}

// These are degrees of freedom for errors that follow Student's t distribution.
const (
	normalTails = 1000
	heavyTails  = 4 // a few disturbed runs then count for little
)

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func (o *Observation) succeeded() bool { return !o.Failed && finite(o.Loss) }

// label pairs points with values, and leaves out those that are not finite.
func label(points [][]float64, values []float64) []example {
	var examples []example
	for i, v := range values {
		if finite(v) {
			examples = append(examples, example{x: points[i], y: v})
		}
	}
	return examples
}

func successes(observed []Observation) []example {
	var examples []example
	for _, o := range observed {
		if o.succeeded() {
			examples = append(examples, example{o.X, o.Loss, o.Count})
		}
	}
	return examples
}

func pointsOf(examples []example) [][]float64 {
	points := make([][]float64, len(examples))
	for i, e := range examples {
		points[i] = e.x
	}
	return points
}

// moments returns the mean and the variance of the values, or zeros.
func moments(examples []example) (mean, variance float64) {
	n := float64(len(examples))
	for _, e := range examples {
		mean += e.y / n
	}
	for _, e := range examples {
		variance += (e.y - mean) * (e.y - mean) / n
	}
	return mean, variance
}

// less returns the examples with what a model predicts taken off their values.
func less(examples []example, predict func([]float64) float64) []example {
	rest := slices.Clone(examples)
	for i := range rest {
		rest[i].y -= predict(rest[i].x)
	}
	return rest
}

// shuffled returns the items in random order, so that any head is a fair sample.
func shuffled[T any](items []T, rng *rand.Rand) []T {
	items = slices.Clone(items)
	rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// head returns the first n items, or all if there are fewer.
func head[T any](items []T, n int) []T { return items[:min(n, len(items))] }

// matrix returns rows of zeros.
func matrix(rows, columns int) [][]float64 {
	m, cells := make([][]float64, rows), make([]float64, rows*columns)
	for i := range m {
		m[i], cells = cells[:columns:columns], cells[columns:]
	}
	return m
}

// decimal rounds v, by the given function, to the coarsest power of ten that
// is at most step. The result prints with no further digits.
func decimal(v, step float64, round func(float64) float64) float64 {
	places := -int(math.Floor(math.Log10(step)))
	// Adding 0 turns -0, which some encodings drop, into 0.
	if places < 0 {
		return round(v/math.Pow10(-places))*math.Pow10(-places) + 0
	}
	return round(v*math.Pow10(places))/math.Pow10(places) + 0
}
