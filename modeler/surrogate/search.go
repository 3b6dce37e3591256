package surrogate

import (
	"container/heap"
	"math"
	"slices"

	"hone/modeler/linear"
)

// A search holds the candidates of one proposal and ranks them.
type search struct {
	*Model
	losses     *process
	hints      adviser
	costSlopes []float64 // by axis
	oddPenalty float64   // for each value that could be round and is not

	believed [][]float64     // chosen but unmeasured points
	factor   linear.Triangle // that of losses, with a row for each of believed
	best     float64         // the target to improve on

	terms []map[float64]profile // by axis and value
	seen  map[uint64]bool       // by fingerprint
	pool  queue
}

// mostBelieved bounds the time that a large batch takes.
const mostBelieved = 64

func (m *Model) newSearch(losses *process, hints adviser, costSlopes []float64, h History) *search {
	s := &search{
		Model: m, losses: losses, hints: hints, costSlopes: costSlopes,
		oddPenalty: m.oddPenalty(len(h.Observed)),
		factor:     slices.Clip(losses.Factor),
		seen:       make(map[uint64]bool, len(h.Observed)+512),
	}
	if len(losses.Targets) > 0 {
		s.best = losses.Targets[0]
	}
	for range m.axes {
		s.terms = append(s.terms, map[float64]profile{})
	}
	for _, o := range h.Observed {
		s.seen[fingerprint(o.X)] = true
	}
	for i, x := range h.Pending {
		s.seen[fingerprint(x)] = true
		if len(h.Pending)-i <= mostBelieved/2 {
			c := s.locate(x, nil)
			s.assess(c)
			s.believe(c)
		}
	}
	return s
}

// oddPenalty expresses a prior for powers of two, which suit caches, vectors
// and warps. It fades as observations come in, as in Hvarfner et al., πBO, 2022.
func (m *Model) oddPenalty(observations int) float64 {
	const strength, halfLife = 2.4, 25.0
	mixed := 0.0
	for i := range m.axes {
		if m.axes[i].mixed {
			mixed++
		}
	}
	return strength / math.Sqrt(max(mixed, 1)) * halfLife / (halfLife + float64(observations))
}

// add puts x in the pool, unless it is nil or has been seen.
func (s *search) add(x []float64, parent *candidate) bool {
	key := fingerprint(x)
	if x == nil || s.seen[key] {
		return false
	}
	s.seen[key] = true
	c := s.locate(x, parent)
	s.assess(c)
	heap.Push(&s.pool, c)
	return true
}

// popBest removes and returns the best candidate, or nil. A score that is
// exact and above all the others' bounds is the best, so most candidates never
// need their exact variance.
func (s *search) popBest() *candidate {
	if len(s.pool) == 0 {
		return nil
	}
	for s.pool[0].solved < len(s.factor) {
		s.tighten(s.pool[0])
		heap.Fix(&s.pool, 0)
	}
	return heap.Pop(&s.pool).(*candidate)
}

// peekBest returns the best n candidates and leaves them in the pool.
func (s *search) peekBest(n int) []*candidate {
	best := make([]*candidate, min(n, len(s.pool)))
	for i := range best {
		best[i] = s.popBest()
	}
	for _, c := range best {
		heap.Push(&s.pool, c)
	}
	return best
}

// believe acts as if c had been measured and found as predicted, so that the
// rest of a batch goes elsewhere: the kriging believer of Ginsbourger, Le
// Riche and Carraro, 2010.
func (s *search) believe(c *candidate) {
	if len(s.believed) == mostBelieved {
		return
	}
	for c.solved < len(s.factor) {
		s.tighten(c)
	}
	s.factor = append(s.factor, append(c.covariances, math.Sqrt(c.variance+s.losses.noise)))
	s.believed = append(s.believed, c.x)
	s.best = min(s.best, c.mean)
}

// fingerprint hashes a point. A collision costs one candidate and no more.
func fingerprint(x []float64) uint64 {
	var h uint64
	for _, v := range x {
		h = (h ^ math.Float64bits(v+0)) * 0x9e3779b97f4a7c15 // adding 0 turns -0 into 0
		h = (h ^ h>>32) + 1
	}
	return h
}

// A queue is a heap of candidates, highest score first.
type queue []*candidate

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].score > q[j].score }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(c any)        { *q = append(*q, c.(*candidate)) }

func (q *queue) Pop() any {
	last := len(*q) - 1
	c := (*q)[last]
	*q = (*q)[:last]
	return c
}
