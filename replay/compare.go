package replay

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"math"
	"runtime"
	"sort"

	"golang.org/x/sync/errgroup"

	"hone/events/space"
	"hone/modeler/stats"
)

// curvePoints is the number of costs at which a curve is given.
const curvePoints = 12

// A Figure is a number that is infinite when too few searches reached the
// target to give it. JSON shows that as null.
type Figure float64

// MarshalJSON implements json.Marshaler.
func (f Figure) MarshalJSON() ([]byte, error) { return json.Marshal(plain(float64(f))) }

// A Spread is a median over seeds with its 95% interval.
type Spread struct {
	Median Figure `json:"median"`
	Low    Figure `json:"low"`
	High   Figure `json:"high"`
}

func spreadOf(values []float64) Spread {
	low, high := stats.MedianInterval(values)
	return Spread{Figure(stats.Median(values)), Figure(low), Figure(high)}
}

// A Score is how one strategy did on one oracle.
type Score struct {
	Oracle   string `json:"oracle"`
	Strategy string `json:"strategy"`
	Seeds    int    `json:"seeds"`
	Reached  int    `json:"reached"`
	// Cost, Time and Evaluations are what it took to reach the target.
	Cost        Spread   `json:"cost_s"`
	Time        Spread   `json:"time_s"`
	Evaluations Spread   `json:"evaluations"`
	Costs       []Figure `json:"cost_by_seed_s"`
	// Curve gives the recommendation's gap to the optimum as the cost doubles.
	Curve []CurvePoint `json:"curve"`
}

// A CurvePoint is the gap, in percent, after spending so many seconds.
type CurvePoint struct {
	Cost float64 `json:"cost_s"`
	Gap  Spread  `json:"gap_percent"`
}

// A Comparison is a set of simulations: strategies by oracles by seeds.
type Comparison struct {
	Protocol
	Strategies []string
	// The seeds are Seeds numbers from FirstSeed on.
	FirstSeed uint64
	Seeds     int
	// Trace gets a line of JSON for each query, if it is not nil.
	Trace io.Writer
}

// Run simulates on all cores. Its results do not depend on how many there are.
func (c *Comparison) Run(ctx context.Context, recording *Recording) ([]Score, error) {
	searches := make([]*Search, len(c.Strategies)*c.Seeds)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range searches {
		group.Go(func() (err error) {
			searches[i], err = recording.Search(ctx, c.Protocol, c.Strategies[i/c.Seeds], c.FirstSeed+uint64(i%c.Seeds))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var scores []Score
	longest := 0.0
	for i, strategy := range c.Strategies {
		var totals []float64
		for _, search := range searches[i*c.Seeds : (i+1)*c.Seeds] {
			totals = append(totals, search.Queries[len(search.Queries)-1].Cost)
		}
		longest = max(longest, stats.Median(totals))
		scores = append(scores, score(recording.Name, strategy, searches[i*c.Seeds:(i+1)*c.Seeds]))
	}
	for i := range scores {
		scores[i].Curve = curve(recording, searches[i*c.Seeds:(i+1)*c.Seeds], longest)
	}
	return scores, c.trace(recording, searches)
}

func score(name, strategy string, searches []*Search) Score {
	s := Score{Oracle: name, Strategy: strategy, Seeds: len(searches)}
	var costs, times, evaluations []float64
	for _, search := range searches {
		cost, time, count := math.Inf(1), math.Inf(1), math.Inf(1)
		if q := search.Reached; q != nil {
			cost, time, count = q.Cost, q.Time, float64(q.Evaluations)
			s.Reached++
		}
		costs, times, evaluations = append(costs, cost), append(times, time), append(evaluations, count)
		s.Costs = append(s.Costs, Figure(cost))
	}
	s.Cost, s.Time, s.Evaluations = spreadOf(costs), spreadOf(times), spreadOf(evaluations)
	return s
}

// curve lets a search that has ended keep its last recommendation.
func curve(recording *Recording, searches []*Search, longest float64) []CurvePoint {
	var points []CurvePoint
	for halvings := curvePoints - 1; halvings >= 0; halvings-- {
		cost := math.Ldexp(longest, -halvings)
		var gaps []float64
		for _, search := range searches {
			gap := math.Inf(1)
			paid := sort.Search(len(search.Queries), func(i int) bool { return search.Queries[i].Cost > cost })
			if paid > 0 && search.Queries[paid-1].Best != nil {
				gap = 100 * recording.Gap(search.Queries[paid-1].Best)
			}
			gaps = append(gaps, gap)
		}
		if gap := spreadOf(gaps); !math.IsInf(float64(gap.Median), 1) {
			points = append(points, CurvePoint{cost, gap})
		}
	}
	return points
}

func (c *Comparison) trace(recording *Recording, searches []*Search) error {
	if c.Trace == nil {
		return nil
	}
	type line struct {
		Oracle   string         `json:"oracle"`
		Strategy string         `json:"strategy"`
		Seed     uint64         `json:"seed"`
		Params   map[string]any `json:"params"`
		Samples  int            `json:"samples"`
		Best     map[string]any `json:"best"`
		Cost     float64        `json:"cost_s"`
	}
	buffered := bufio.NewWriter(c.Trace)
	encoder := json.NewEncoder(buffered)
	for i, search := range searches {
		for _, q := range search.Queries {
			entry := line{recording.Name, c.Strategies[i/c.Seeds], c.FirstSeed + uint64(i%c.Seeds), space.Named(recording.Params, q.Config), q.Samples, nil, q.Cost}
			if q.Best != nil {
				entry.Best = space.Named(recording.Params, q.Best)
			}
			if err := encoder.Encode(entry); err != nil {
				return err
			}
		}
	}
	return buffered.Flush()
}
