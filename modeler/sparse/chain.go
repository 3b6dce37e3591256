package sparse

import (
	"math"
	"math/rand/v2"
)

// A chain is a Gibbs sampler of a regression's effects.
type chain struct {
	*regression
	rng     *rand.Rand
	effects []float64
	// slab holds the slab of each effect that is not zero.
	slab               []int
	residuals, weights []float64
	// scale multiplies the deviation of every row. It starts high and cools, so
	// that the largest effects are placed first.
	scale float64
	order []int
}

func (r *regression) newChain(rng *rand.Rand) *chain {
	const hot = 8
	c := &chain{
		regression: r, rng: rng, effects: make([]float64, len(r.terms)), slab: make([]int, len(r.terms)),
		residuals: make([]float64, len(r.rows)), weights: make([]float64, len(r.rows)), scale: hot,
	}
	for i := range r.rows {
		c.residuals[i], c.weights[i] = r.rows[i].loss, 1/(hot*hot*r.rows[i].variance)
	}
	for _, j := range rng.Perm(len(r.terms)) {
		if len(r.terms[j].rows) > 0 {
			c.order = append(c.order, j)
		}
	}
	return c
}

// sweep draws every effect anew, and adds a share of what it was drawn from to
// beliefs, which may be nil.
func (c *chain) sweep(beliefs []belief, share float64) {
	for _, rows := range c.settings {
		weight, sum := c.weigh(rows)
		c.shift(rows, sum/weight+c.rng.NormFloat64()/math.Sqrt(weight))
	}
	c.reweigh()
	for _, j := range c.order {
		t := &c.terms[j]
		weight, sum := c.weigh(t.rows)
		b, means, deviations := t.posterior(weight, t.sign*sum+weight*c.effects[j])
		if beliefs != nil {
			beliefs[j].absorb(&b, share)
		}
		effect, u := 0.0, c.rng.Float64()
		for k, chance := range b.chances {
			if u -= chance; u < 0 {
				effect, c.slab[j] = means[k]+deviations[k]*c.rng.NormFloat64(), k
				break
			}
		}
		if effect != c.effects[j] {
			c.shift(t.rows, t.sign*(effect-c.effects[j]))
			c.effects[j] = effect
		}
	}
	for _, j := range c.order {
		if j < len(c.tests) && c.effects[j] != 0 {
			c.handOver(j)
		}
	}
}

// weigh returns the weight of some rows, and the weighted sum of their residuals.
func (c *chain) weigh(rows []int) (weight, sum float64) {
	for _, i := range rows {
		weight += c.weights[i]
		sum += c.weights[i] * c.residuals[i]
	}
	return weight, sum
}

func (c *chain) shift(rows []int, effect float64) {
	for _, i := range rows {
		c.residuals[i] -= effect
	}
}

// reweigh fits the scale to the residuals, and gives slow rows the tails of
// Student's t: a busy host can make a run slow by any amount, but never fast.
func (c *chain) reweigh() {
	const freedom, priorRows, cooling = 4, 10, 0.7
	spread := float64(priorRows)
	for i := range c.rows {
		spread += min(math.Abs(c.residuals[i])*math.Sqrt(math.Pi/2/c.rows[i].variance), 2.5*c.scale, 6)
	}
	c.scale = max(spread/float64(priorRows+len(c.rows)), cooling*c.scale, 0.8)
	for i, residual := range c.residuals {
		c.weights[i] = 1 / (c.scale * c.scale * c.rows[i].variance)
		if residual > 0 {
			c.weights[i] *= min(1, (freedom+1)/(freedom+residual*residual*c.weights[i]))
		}
	}
}

// posterior returns the belief in an effect that rows of some total weight put
// at sum/weight, and its mean and deviation within each slab.
func (t *term) posterior(weight, sum float64) (b belief, means, deviations [len(slabs)]float64) {
	var exponents [len(slabs)]float64
	var highest float64
	for k, s := range slabs {
		prior := 1 / (s.deviation * s.deviation)
		variance, pull := 1/(prior+weight), sum+prior*s.mean
		means[k], deviations[k] = pull*variance, math.Sqrt(variance)
		if exponents[k] = (pull*means[k] - prior*s.mean*s.mean) / 2; t.odds[k] > 0 {
			highest = max(highest, exponents[k])
		}
	}
	total := math.Exp(-highest)
	for k, s := range slabs {
		if t.odds[k] > 0 {
			b.chances[k] = t.odds[k] * deviations[k] / s.deviation * math.Exp(exponents[k]-highest)
			total += b.chances[k]
		}
	}
	for k := range slabs {
		b.chances[k] /= total
		b.mean += b.chances[k] * means[k]
		b.square += b.chances[k] * (means[k]*means[k] + deviations[k]*deviations[k])
		if k == smallGain || k == largeGain {
			b.hope += b.chances[k] * max(0, deviations[k]/4-means[k])
		}
	}
	return b, means, deviations
}

// handOver offers a change's effect to others that were tested with it, by
// Metropolis-Hastings steps. Gibbs steps alone would leave the credit for a
// group with whichever member took it first.
func (c *chain) handOver(j int) {
	const tries, fewRows = 6, 8
	for range tries {
		from := &c.terms[j]
		if from.sign < 0 || len(from.rows) > fewRows {
			return
		}
		companions := c.rows[from.rows[c.rng.IntN(len(from.rows))]].changes
		k := companions[c.rng.IntN(len(companions))]
		to, effect, slab := &c.terms[k], c.effects[j], c.slab[j]
		if c.effects[k] != 0 || to.sign < 0 {
			continue
		}
		c.shift(from.rows, -effect)
		odds := math.Exp(c.support(to, effect)-c.support(from, effect)) * to.odds[slab] / from.odds[slab] * float64(len(from.rows)) / float64(len(to.rows))
		if c.rng.Float64() < odds {
			c.effects[j], c.effects[k], c.slab[k], j = 0, effect, slab, k
		}
		c.shift(c.terms[j].rows, effect)
	}
}

// support returns the log likelihood that a term gains by taking an effect.
func (c *chain) support(t *term, effect float64) float64 {
	weight, sum := c.weigh(t.rows)
	return effect*sum - effect*effect*weight/2
}
