package sparse

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// worthKeeping is the least expected gain for which the favourite takes a
	// change. Beyond shortList changes it asks for four times that.
	worthKeeping = 0.007
	shortList    = 8
	// groupLoad is about how many effects of unknown size a group may hold before
	// they hide each other, and memberLoad what each member adds in any case.
	groupLoad, memberLoad = 1.4, 0.03
)

func (m *Model) apply(x []float64, changes ...int) {
	for _, j := range changes {
		x[m.Changes[j].Input] = m.Changes[j].Value
	}
}

// extend returns x with the changes made, or nil if the space has no such point.
func (m *Model) extend(x []float64, changes ...int) []float64 {
	x = slices.Clone(x)
	if m.apply(x, changes...); !m.Admit(x) || slices.ContainsFunc(changes, func(j int) bool { return !m.has(x, j) }) {
		return nil
	}
	return x
}

// plain returns x with every flag at its default, or x itself if that is not valid.
func (m *Model) plain(x []float64) []float64 {
	plain := slices.Clone(x)
	for _, c := range m.Changes {
		plain[c.Input] = m.Baseline[c.Input]
	}
	if !m.Admit(plain) {
		copy(plain, x)
	}
	return plain
}

// A winner is a change, or a pair of them, that probably helps.
type winner struct {
	changes []int
	*belief
}

// Favourite returns the point that has the setting of x and only the flags that
// probably help, and the inputs of those flags, the most helpful first.
func (m *Model) Favourite(x []float64) (favourite []float64, inputs []int) {
	favourite, winners := m.winners(x)
	for _, w := range winners {
		for _, j := range w.changes {
			if input := m.Changes[j].Input; !slices.Contains(inputs, input) {
				inputs = append(inputs, input)
			}
		}
	}
	return favourite, inputs
}

func (m *Model) winners(x []float64) ([]float64, []winner) {
	const likely = 0.3
	var candidates, winners []winner
	for j := range m.beliefs {
		if b := &m.beliefs[j]; b.helps() > likely && b.tests > 0 && b.risk < 0.5 {
			candidates = append(candidates, winner{[]int{j}, b})
		}
	}
	for i := range m.pairs {
		if p := &m.pairs[i]; p.helps() > likely {
			candidates = append(candidates, winner{[]int{p.first, p.second}, &p.belief})
		}
	}
	slices.SortStableFunc(candidates, func(a, b winner) int { return cmp.Compare(a.mean, b.mean) })
	x = m.plain(x)
	// A second pass admits changes whose condition a later one meets.
	for _, w := range slices.Concat(candidates, candidates) {
		least := worthKeeping
		if len(m.changesOf(x)) >= shortList {
			least *= 4
		}
		if longer := m.extend(x, w.changes...); longer != nil && m.Effect(longer) < m.Effect(x)-least {
			x, winners = longer, append(winners, w)
		}
	}
	return x, winners
}

// A Design draws group tests in one setting.
type Design struct {
	*Model
	plain   []float64
	winners []winner
	// rates holds the chance that each change joins a group.
	rates []float64
}

// Design prepares group tests in the setting of x.
//
// A change joins by the square of its hope for each unit of load, where load is
// the chance that it spoils the test for the others. No change joins over half
// of the groups, so that suspects are told apart as by bisection.
func (m *Model) Design(x []float64) *Design {
	d := &Design{Model: m, plain: m.plain(x), rates: make([]float64, len(m.Changes))}
	var favourite []float64
	favourite, d.winners = m.winners(x)
	incumbents := map[int]*belief{}
	for _, j := range m.changesOf(favourite) {
		incumbents[m.Changes[j].Input] = &m.beliefs[j]
	}
	merits, loads, most := make([]float64, len(d.rates)), make([]float64, len(d.rates)), make([]float64, len(d.rates))
	for j := range m.beliefs {
		b := &m.beliefs[j]
		hope := b.hope
		loads[j] = memberLoad + b.chances[largeGain] + b.chances[largeHarm] + (b.chances[smallGain]+b.chances[smallHarm])/4 + 2*b.risk
		most[j] = 0.5 * math.Sqrt(b.activity) * (1 - b.chances[largeHarm]) * (1 - 0.7*b.chances[smallHarm]) * (1 - b.risk)
		if incumbent := incumbents[m.Changes[j].Input]; incumbent == b {
			continue
		} else if incumbent != nil {
			hope, loads[j], most[j] = b.hopeAgainst(incumbent), max(loads[j], 0.3), most[j]/2
		}
		merits[j] = hope * hope / (loads[j] * loads[j])
	}
	// The load grows with the factor on the merits, so bisection finds it.
	for low, high := 0.0, 30.0; high-low > 0.05; {
		middle, load := (low+high)/2, 0.0
		factor := math.Exp(middle)
		for j := range d.rates {
			d.rates[j] = min(factor*merits[j], most[j])
			load += d.rates[j] * loads[j]
		}
		if load > groupLoad {
			high = middle
		} else {
			low = middle
		}
	}
	return d
}

// hopeAgainst returns the hope of a value whose flag has a winner already. That
// shows the flag to matter, so a value that is hardly tested is promising.
func (b *belief) hopeAgainst(incumbent *belief) float64 {
	doubt := math.Sqrt(max(b.square-b.mean*b.mean+incumbent.square-incumbent.mean*incumbent.mean, 0))
	return max(0, incumbent.mean-b.mean+2*doubt)/4 + 0.03*(1-b.risk)/float64(1+b.tests*b.tests*b.tests)
}

// Draw returns a valid point: most of the winners, and a group of other changes.
func (d *Design) Draw(rng *rand.Rand) []float64 {
	const followBest, keepOfBest = 0.4, 0.75
	var changes []int
	for _, w := range d.winners {
		// A winner sits out now and then, most often if it is doubtful or slight.
		if sure := w.helps() * w.helps(); rng.Float64() < 0.5+sure*min(0.45, 0.25-2*w.mean) {
			changes = append(changes, w.changes...)
		}
	}
	if d.best != nil && rng.Float64() < followBest {
		for _, j := range d.best {
			if rng.Float64() < keepOfBest {
				changes = append(changes, j)
			}
		}
		return d.combine(changes, rng)
	}
	for _, j := range rng.Perm(len(d.rates)) {
		if rng.Float64() < d.rates[j] {
			changes = append(changes, j)
		}
	}
	return d.combine(changes, rng)
}

// combine makes as many of the changes as the space allows. For the first that
// it refuses, it looks for a companion that makes it valid.
func (d *Design) combine(changes []int, rng *rand.Rand) []float64 {
	if x := d.extend(d.plain, changes...); x != nil {
		return x
	}
	x, searched := slices.Clone(d.plain), false
	for _, j := range changes {
		longer := d.extend(x, j)
		if longer == nil && !searched {
			searched = true
			for _, k := range rng.Perm(len(d.Changes)) {
				if longer = d.extend(x, j, k); longer != nil {
					break
				}
			}
		}
		if longer != nil {
			x = longer
		}
	}
	return x
}
