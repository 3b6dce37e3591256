package unrolling

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// clearGain is the size that a significant gain or loss must exceed to be clear.
const clearGain = 0.02

func (g *Gain) clear() bool {
	return (g.Verdict == Faster || g.Verdict == Slower) && math.Abs(g.Gain) > clearGain
}

// A Census counts the cases that have a gain by one factor.
type Census struct {
	Benchmarks int `json:"benchmarks"`
	Loops      int `json:"loops"`
	Cases      int `json:"cases"`
	// Gains and Losses are the clear cases, which are of ClearLoops loops.
	Gains      int `json:"clear_gains"`
	Losses     int `json:"clear_losses"`
	ClearLoops int `json:"clear_loops"`
}

// An Evaluation scores learners on whether unrolling by one factor helps.
type Evaluation struct {
	Factor int `json:"factor"`
	Census
	Protocols []Protocol `json:"protocols"`
	// Savings needs two benchmarks.
	Savings *Savings `json:"savings,omitempty"`
}

// A Protocol holds the scores by one way of splitting. Without splits it has none.
type Protocol struct {
	Name   string  `json:"name"`
	Note   string  `json:"note"`
	Splits int     `json:"splits"`
	Scores []Score `json:"scores"`
}

// A Score is a learner's. A share that has no cases is absent.
type Score struct {
	Learner string `json:"learner"`
	// Accuracy is on all cases, by the sign of the measured gain, and averaged over
	// the test sets as in the thesis. The others pool the test sets.
	Accuracy float64 `json:"accuracy"`
	// Confident is the accuracy of the sure predictions, which are ConfidentShare of all.
	Confident      *float64 `json:"confident_accuracy,omitempty"`
	ConfidentShare float64  `json:"confident_share,omitempty"`
	// Balanced is the mean of the accuracy on clear gains and that on clear losses.
	Balanced *float64 `json:"balanced_accuracy,omitempty"`
	OnGains  *float64 `json:"accuracy_on_gains,omitempty"`
	OnLosses *float64 `json:"accuracy_on_losses,omitempty"`
}

// manyBenchmarks is the most for which networks are trained with each left out, unless asked for.
const manyBenchmarks = 8

// Evaluate scores the named learners by each protocol, or without names all that are quick enough.
func (c Corpus) Evaluate(ctx context.Context, names []string, factor int, seed uint64) (*Evaluation, error) {
	census, err := c.census(factor)
	if err != nil {
		return nil, err
	}
	e := &Evaluation{Factor: factor, Census: census}
	for _, p := range c.protocols(factor) {
		scored := Protocol{Name: p.name, Note: p.note, Splits: len(p.splits), Scores: []Score{}}
		chosen := names
		if len(names) == 0 {
			if chosen = Learners; p.name == LeftOut && len(c) > manyBenchmarks {
				chosen = slices.DeleteFunc(slices.Clone(Learners), func(name string) bool { return strings.HasPrefix(name, "network") })
				scored.Note += "; a network takes minutes, so name it with --learner"
			}
		}
		for _, name := range chosen {
			guesses := make([][][]guess, len(p.splits))
			if err := inParallel(ctx, len(p.splits), func(i int) {
				guesses[i] = p.splits[i].guess(learners[name](p.splits[i].training, factor, rand.New(rand.NewPCG(seed, uint64(i)))))
			}); err != nil {
				return nil, err
			} else if len(p.splits) > 0 {
				scored.Scores = append(scored.Scores, score(name, p.splits, guesses, factor))
			}
		}
		e.Protocols = append(e.Protocols, scored)
	}
	e.Savings, err = c.savings(ctx, factor, seed)
	return e, err
}

func inParallel(ctx context.Context, count int, do func(i int)) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error {
			if ctx.Err() == nil {
				do(i)
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (s split) guess(predict func(Sample) guess) [][]guess {
	guesses := make([][]guess, len(s.tests))
	for i, test := range s.tests {
		for _, sample := range test {
			guesses[i] = append(guesses[i], predict(sample))
		}
	}
	return guesses
}

// A mean is of the values added so far.
type mean struct{ sum, count float64 }

func (m *mean) add(value float64) { m.sum, m.count = m.sum+value, m.count+1 }

func (m *mean) value() *float64 {
	if m.count == 0 {
		return nil
	}
	return new(m.sum / m.count)
}

func score(name string, splits []split, guesses [][][]guess, factor int) Score {
	var sets, sure, sureShare, gains, losses mean
	for i, s := range splits {
		for j, test := range s.tests {
			var set mean
			for k, sample := range test {
				g, guessed := sample.Gain(factor), guesses[i][j][k]
				right := bit(guessed.helps == (g.Gain > 0))
				set.add(right)
				if sureShare.add(bit(guessed.sure)); guessed.sure {
					sure.add(right)
				}
				if g.clear() && g.Gain > 0 {
					gains.add(right)
				} else if g.clear() {
					losses.add(right)
				}
			}
			sets.add(*set.value())
		}
	}
	s := Score{Learner: name, Accuracy: *sets.value(), Confident: sure.value(), ConfidentShare: *sureShare.value(), OnGains: gains.value(), OnLosses: losses.value()}
	if s.OnGains != nil && s.OnLosses != nil {
		s.Balanced = new((*s.OnGains + *s.OnLosses) / 2)
	}
	return s
}
