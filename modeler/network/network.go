// Package network learns a number with a small feed-forward neural network, as in
// Poojary (2005), sections 4.1 and 5.3.1: hidden layers of tanh units, and online
// backpropagation without momentum.
//
// The thesis leaves some things open. Here inputs are standardised, the output
// is linear, and training stops by Prechelt's (1994) rules, with the limits below.
package network

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/modeler/stats"
)

const (
	maxEpochs = 500
	// Stopping is considered after each strip of epochs: if the progress is under
	// minProgress per thousand, or the error is maxRise above its least.
	strip       = 5
	minProgress = 0.1
	maxRise     = 0.1
)

// A Network predicts a number.
type Network struct {
	scaler stats.Scaler
	// layers holds each unit's weights, the last of which is its bias.
	layers [][][]float64
}

// Fit trains a network of each published shape and learning rate on at least one
// example, and returns that of the least error. With validate, the error is on a
// fifth of the examples, which are kept out of training.
func Fit(x [][]float64, y []float64, validate bool, rng *rand.Rand) *Network {
	best := &Network{scaler: stats.NewScaler(x)}
	examples := make([]example, len(x))
	for i, row := range rng.Perm(len(x)) {
		examples[i] = example{best.input(x[row]), y[row]}
	}
	training, judging := examples, examples
	if held := len(x) / 5; validate && held > 0 {
		training, judging = examples[held:], examples[:held]
	}
	least := math.Inf(1)
	for _, depth := range []int{1, 2} {
		for _, width := range []int{5, 10, 15, 20} {
			for _, rate := range []float64{0.01, 0.1} {
				t := newTrainer(slices.Concat([]int{len(x[0])}, slices.Repeat([]int{width}, depth), []int{1}), rng)
				if layers, err := t.train(training, judging, rate); err < least {
					best.layers, least = layers, err
				}
			}
		}
	}
	return best
}

// input standardises x, and appends the 1 that biases multiply.
func (n *Network) input(x []float64) []float64 { return append(n.scaler.Scale(x), 1) }

// Predict returns the network's output for x.
func (n *Network) Predict(x []float64) float64 {
	return (&trainer{layers: n.layers, outputs: perUnit(n.layers)}).forward(n.input(x))
}

type example struct {
	x []float64
	y float64
}

// A trainer holds weights, and each layer's outputs and errors for the latest example.
type trainer struct {
	layers          [][][]float64
	outputs, deltas [][]float64
}

func newTrainer(sizes []int, rng *rand.Rand) *trainer {
	t := &trainer{layers: make([][][]float64, len(sizes)-1)}
	for l := range t.layers {
		for range sizes[l+1] {
			weights := make([]float64, sizes[l]+1)
			for i := range weights {
				weights[i] = (2*rng.Float64() - 1) / math.Sqrt(float64(len(weights)))
			}
			t.layers[l] = append(t.layers[l], weights)
		}
	}
	t.outputs, t.deltas = perUnit(t.layers), perUnit(t.layers)
	return t
}

// perUnit returns a 1 for each unit of each layer, and one more for the next layer's biases.
func perUnit(layers [][][]float64) [][]float64 {
	values := make([][]float64, len(layers))
	for l, layer := range layers {
		values[l] = slices.Repeat([]float64{1}, len(layer)+1)
	}
	return values
}

func (t *trainer) forward(x []float64) float64 {
	for l, layer := range t.layers {
		for unit, weights := range layer {
			if t.outputs[l][unit] = floats.Dot(weights, x); l < len(t.layers)-1 {
				t.outputs[l][unit] = math.Tanh(t.outputs[l][unit])
			}
		}
		x = t.outputs[l]
	}
	return x[0]
}

// learn takes one step by equations 4.5 to 4.7, and returns the squared error before it.
func (t *trainer) learn(e example, rate float64) float64 {
	miss := e.y - t.forward(e.x)
	t.deltas[len(t.layers)-1][0] = miss
	for l, layer := range slices.Backward(t.layers) {
		inputs := e.x
		if l > 0 {
			inputs = t.outputs[l-1]
			clear(t.deltas[l-1])
			for unit, weights := range layer {
				floats.AddScaled(t.deltas[l-1], t.deltas[l][unit], weights)
			}
			for unit, output := range inputs {
				t.deltas[l-1][unit] *= 1 - output*output
			}
		}
		for unit, weights := range layer {
			floats.AddScaled(weights, rate*t.deltas[l][unit], inputs)
		}
	}
	return miss * miss
}

// train returns the weights that had the least error on judging, and that error.
func (t *trainer) train(training, judging []example, rate float64) (best [][][]float64, least float64) {
	least = math.Inf(1)
	for range maxEpochs / strip {
		sum, lowest := 0.0, math.Inf(1)
		for range strip {
			epoch := 0.0
			for _, e := range training {
				epoch += t.learn(e, rate)
			}
			sum, lowest = sum+epoch, min(lowest, epoch)
		}
		judged := 0.0
		for _, e := range judging {
			miss := e.y - t.forward(e.x)
			judged += miss * miss
		}
		if judged < least {
			best, least = t.snapshot(), judged
		}
		// Equation 4.8. Weights that have diverged fail both tests.
		if progress := 1000 * (sum/(strip*lowest) - 1); !(progress >= minProgress && judged <= (1+maxRise)*least) {
			break
		}
	}
	return best, least
}

func (t *trainer) snapshot() [][][]float64 {
	layers := make([][][]float64, len(t.layers))
	for l, layer := range t.layers {
		for _, weights := range layer {
			layers[l] = append(layers[l], slices.Clone(weights))
		}
	}
	return layers
}
