package events

import (
	"cmp"
	"slices"
)

// A Hotspot is a loop that takes much of the time on one input.
type Hotspot struct {
	Loop
	Input int
	// Seconds is its time in the baseline, and Share its part of the whole program's.
	Seconds, Share float64
	// Busy is the mean number of the program's threads that were running.
	Busy float64
}

// Hotspots folds the baseline's profiles. The zero value is ready to use.
type Hotspots struct {
	// samples holds the baseline's, less warm-ups.
	samples []*Sample
}

// Fold absorbs an event that the ledger has folded.
func (h *Hotspots) Fold(ledger *Ledger, body Body) {
	if sample, is := body.(*Sample); is && sample.Reading != nil && !sample.Warmup && ledger.Rounds[sample.Round].Phase == PhaseBaseline {
		h.samples = append(h.samples, sample)
	}
}

// leastShare is the part of a program's time below which a loop is never hot.
const leastShare = 0.001

// Find returns for each input, longest first, the fewest loops that make up a
// share of the time in all innermost loops.
func (h *Hotspots) Find(share float64) []Hotspot {
	var hot []Hotspot
	for _, described := range h.samples {
		if len(described.Loops) == 0 {
			continue
		}
		seconds := map[string]float64{}
		var runs, program, wall, left float64
		for _, sample := range h.samples {
			if sample.Input == described.Input {
				runs, program, wall = runs+1, program+sample.Reading.Divisor.Value, wall+sample.Wall
				for _, count := range sample.Reading.Counts {
					seconds[count.Name] += count.Value
					left += share * count.Value
				}
			}
		}
		loops := slices.Clone(described.Loops)
		slices.SortStableFunc(loops, func(a, b Loop) int { return cmp.Compare(seconds[b.Name()], seconds[a.Name()]) })
		for _, loop := range loops {
			if own := seconds[loop.Name()]; left > 0 && own >= leastShare*program {
				hot, left = append(hot, Hotspot{loop, described.Input, own / runs, own / program, program / wall}), left-own
			}
		}
	}
	return hot
}
