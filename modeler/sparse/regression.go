package sparse

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A slab is a normal distribution of effects that are not zero.
type slab struct{ mean, deviation float64 }

const (
	smallGain = iota
	largeGain
	smallHarm
	largeHarm
)

var slabs = [...]slab{smallGain: {-0.03, 0.02}, largeGain: {-0.25, 0.3}, smallHarm: {0.015, 0.015}, largeHarm: {0.25, 0.4}}

const (
	// The prior chances that a change does harm, and that a pair has an effect.
	smallHarmChance, largeHarmChance, pairChance = 0.08, 0.03, 0.001
	// largeShare is the share of gains that are large.
	largeShare = 0.25
	// layoutNoise is the loss by which programs differ for no lasting reason.
	layoutNoise = 0.005
	// misfit is the share of its distance from the best by which a loss may stray
	// from the sum of its effects. It keeps the model true where it matters.
	misfit = 0.1
	// mostRows bounds the time of a fit.
	mostRows = 800
)

// A row is an observation that says something about flags.
type row struct {
	changes        []int
	loss, variance float64
}

// A term is an effect that some rows share.
type term struct {
	rows []int
	// sign is -1 if rows lists those that lack the effect. For an effect that
	// most rows have, that frees it from moving in step with their level.
	sign float64
	// odds holds the prior odds of each slab against no effect.
	odds [len(slabs)]float64
}

// A regression explains losses as the level of their setting plus the effects of terms.
type regression struct {
	rows []row
	// terms holds one for each change, then one for each of pairs.
	terms []term
	pairs [][2]int
	tests []int
	// settings lists the rows of each.
	settings [][]int
}

func newRegression(changes []Change, activity []float64, observed []Observation, made [][]int, lowest map[int]float64) *regression {
	r := &regression{tests: make([]int, len(changes))}
	members := make([][]int, len(observed))
	for i, o := range observed {
		if !o.Failed && o.Twin == nil && (i < mostRows/2 || i >= len(observed)-mostRows/2) {
			members[o.Setting] = append(members[o.Setting], i)
		}
	}
	having := make([][]int, len(changes))
	for setting, indexes := range members {
		if len(indexes) < 2 {
			continue
		}
		var rows []int
		for _, i := range indexes {
			for _, j := range made[i] {
				having[j] = append(having[j], len(r.rows))
			}
			o := &observed[i]
			stray := misfit * (o.Loss - lowest[setting])
			rows, r.rows = append(rows, len(r.rows)), append(r.rows, row{made[i], o.Loss, o.Error*o.Error + layoutNoise*layoutNoise + stray*stray})
		}
		r.settings = append(r.settings, rows)
	}
	for j, c := range changes {
		gain := activity[j] * c.Promise
		r.tests[j] = len(having[j])
		r.addTerm(having[j], [...]float64{(1 - largeShare) * gain, largeShare * gain, activity[j] * smallHarmChance, activity[j] * largeHarmChance})
	}
	return r
}

func (r *regression) addTerm(rows []int, chances [len(slabs)]float64) {
	t := term{rows: rows, sign: 1}
	if 2*len(rows) > len(r.rows) {
		t.rows, t.sign = nil, -1
		for i := range r.rows {
			if _, has := slices.BinarySearch(rows, i); !has {
				t.rows = append(t.rows, i)
			}
		}
	}
	none := 1.0
	for _, chance := range chances {
		none -= chance
	}
	for k, chance := range chances {
		t.odds[k] = chance / max(none, 0.05)
	}
	r.terms = append(r.terms, t)
}

// infer averages several short chains, since one seldom leaves the first
// explanation that it finds. A trial chain picks the pairs worth a term.
func (r *regression) infer(rng *rand.Rand) ([]belief, []pair) {
	const chains, settling, kept = 4, 12, 8
	pilot := r.newChain(rng)
	for range settling {
		pilot.sweep(nil, 0)
	}
	r.addPairs(pilot)

	beliefs := make([]belief, len(r.terms))
	for range chains {
		c := r.newChain(rng)
		for range settling {
			c.sweep(nil, 0)
		}
		for range kept {
			c.sweep(beliefs, 1.0/(chains*kept))
		}
	}
	for j := range r.terms {
		if t := &r.terms[j]; len(t.rows) == 0 {
			beliefs[j], _, _ = t.posterior(0, 0)
		}
		if j < len(r.tests) {
			beliefs[j].tests = r.tests[j]
		}
	}
	pairs := make([]pair, len(r.pairs))
	for i, p := range r.pairs {
		pairs[i] = pair{p[0], p[1], beliefs[len(r.tests)+i]}
	}
	return beliefs[:len(r.tests)], pairs
}

func (r *regression) bestRow() int {
	best := 0
	for i := range r.rows {
		if r.rows[i].loss+math.Sqrt(r.rows[i].variance) < r.rows[best].loss+math.Sqrt(r.rows[best].variance) {
			best = i
		}
	}
	return best
}

// unexplained returns the changes of the best row if it clearly beats what the
// model expects of its favourite, as when three changes help only together.
func (r *regression) unexplained(m *Model) []int {
	if len(r.rows) == 0 {
		return nil
	}
	best := r.bestRow()
	rows := r.settings[slices.IndexFunc(r.settings, func(rows []int) bool { return slices.Contains(rows, best) })]
	var level, weight float64
	x := make([]float64, len(m.Baseline))
	for _, i := range rows {
		copy(x, m.Baseline)
		m.apply(x, r.rows[i].changes...)
		level, weight = level+(r.rows[i].loss-m.Effect(x))/r.rows[i].variance, weight+1/r.rows[i].variance
	}
	favourite, _ := m.Favourite(m.Baseline)
	if r.rows[best].loss+3*math.Sqrt(r.rows[best].variance) < level/weight+m.Effect(favourite) {
		return r.rows[best].changes
	}
	return nil
}
