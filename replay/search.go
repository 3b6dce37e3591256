package replay

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"hone/events"
	"hone/events/space"
	"hone/replay/oracle"
	"hone/stages"
)

// steadyQueries is how many queries in a row a recommendation must stay on target.
const steadyQueries = 20

// A Protocol says how searches of a recording are simulated and scored.
type Protocol struct {
	// AllSamples makes a configuration pay for all its recorded samples and
	// return their recorded mean. Otherwise it pays for those that it takes.
	AllSamples bool
	// Evaluations caps the distinct configurations, unless it is zero.
	Evaluations int
	Workers     int
	// Within is the target, as a gap to the optimum. With Stop, reaching it
	// ends the search.
	Within float64
	Stop   bool
	// From gives hints to the search, if it is not nil.
	From *Recording
}

// A Query is one payment to the oracle.
type Query struct {
	Config  space.Config
	Samples int
	// Best is the recommendation after the query, or nil while all have failed.
	Best space.Config
	// Cost is the seconds paid so far, and Time the virtual clock.
	Cost, Time  float64
	Evaluations int
}

// A Search is one simulated run of a strategy.
type Search struct {
	Queries []Query
	// Reached is the first query of the streak that met the target, or nil.
	Reached *Query
}

// oracleWorld answers from a recording, each point's samples in turn.
type oracleWorld struct {
	*Recording
	allSamples bool
	taken      map[int]int // by trial
	// first, if set, gives the sample of a trial that is served first.
	first func(trial int) int
}

func (w *oracleWorld) point(trial *events.Trial) *oracle.Point {
	row, found := w.table.Row(trial.Config)
	if !found {
		panic("replay: a strategy asked for a point that the oracle lacks")
	}
	return &w.Points[row]
}

func (w *oracleWorld) Build(trial *events.Trial) *events.Built {
	point := w.point(trial)
	built := &events.Built{Trial: trial.ID, Status: events.OK, Seconds: point.BuildSeconds}
	if point.Failed {
		built.Status = events.BuildFailed
	}
	return built
}

func (w *oracleWorld) Sample(trial *events.Trial, sample *events.Sample) {
	point, next := w.point(trial), w.taken[trial.ID]
	switch {
	case next >= len(point.Samples):
		sample.Status = events.Exhausted
	case w.allSamples:
		sample.Status, sample.Value, sample.Wall = events.OK, point.Value, floats.Sum(point.Seconds)
		w.taken[trial.ID] = len(point.Samples)
	default:
		if w.first != nil {
			next = (next + w.first(trial.ID)) % len(point.Samples)
		}
		sample.Status, sample.Value, sample.Wall = events.OK, point.Samples[next], point.Seconds[next]
		w.taken[trial.ID]++
	}
}

func (r *Recording) experiment() events.Experiment {
	return events.Experiment{
		Space: space.Spec{Params: r.Params, Table: r.table},
		Build: events.BuildStep{Command: "oracle"},
		Run:   events.RunStep{Objective: events.Metric, Maximize: r.Maximize},
	}
}

// Search simulates one run of a strategy on the recording.
func (r *Recording) Search(ctx context.Context, protocol Protocol, strategy string, seed uint64) (*Search, error) {
	started := &events.Started{
		Logic:      stages.Logic,
		Settings:   events.Settings{Job: events.JobSearch, Strategy: strategy, Seed: seed},
		Experiment: r.experiment(),
	}
	if protocol.AllSamples {
		started.Settings.FixedSamples = 1
	}
	if protocol.From != nil {
		target, err := space.New(started.Experiment.Space)
		if err != nil {
			return nil, err
		}
		if started.Hints, err = protocol.From.Hints(target); err != nil {
			return nil, err
		}
	}
	session := &events.Session{Limits: events.Limits{Evaluations: protocol.Evaluations}, Capacity: events.Capacity{Runners: protocol.Workers, Builders: protocol.Workers}}
	score := &scorer{world: &oracleWorld{Recording: r, allSamples: protocol.AllSamples, taken: map[int]int{}}, protocol: protocol, open: map[int][]*events.Sample{}, charged: map[int]bool{}}
	observe := func(e events.Event) bool { return score.observe(e) && ctx.Err() == nil }
	if err := errors.Join(score.simulation.Run(started, session, score.world, observe), ctx.Err()); err != nil {
		return nil, err
	}
	// With no point left to try, the last recommendation stands for good.
	if score.Reached == nil && score.streak > 0 && len(score.simulation.Ledger.Trials) == len(r.Points) {
		score.reach()
	}
	return &score.Search, nil
}

// A scorer turns a simulation's events into queries.
type scorer struct {
	Search
	simulation Simulation
	world      *oracleWorld
	protocol   Protocol
	open       map[int][]*events.Sample // by round
	last       Query
	charged    map[int]bool
	streak     int
}

func (s *scorer) observe(e events.Event) bool {
	ledger := &s.simulation.Ledger
	switch body := e.Body.(type) {
	case *events.Built:
		if body.Status != events.OK {
			s.query(ledger.Trials[body.Trial], nil, s.last.Best)
		}
	case *events.Sample:
		if body.Status.Ran() {
			s.open[body.Round] = append(s.open[body.Round], body)
		}
	case *events.Estimate:
		// A recommendation changes only once its whole round is paid for.
		samples := s.open[body.Round]
		delete(s.open, body.Round)
		for i, sample := range samples {
			best := s.last.Best
			if i == len(samples)-1 {
				best = ledger.Leader().Config
			}
			s.query(ledger.Trials[sample.Trial], sample, best)
		}
	}
	return s.Reached == nil || !s.protocol.Stop
}

func (s *scorer) query(trial *events.Trial, sample *events.Sample, best space.Config) {
	if s.Reached != nil && s.protocol.Stop {
		return
	}
	q := Query{Config: trial.Config, Best: best, Cost: s.last.Cost, Time: s.simulation.Now, Evaluations: s.last.Evaluations}
	if !s.charged[trial.ID] {
		s.charged[trial.ID] = true
		q.Cost, q.Evaluations = q.Cost+trial.BuildSeconds(), q.Evaluations+1
	}
	if sample != nil {
		if q.Cost, q.Samples = q.Cost+sample.Wall, 1; s.protocol.AllSamples {
			q.Samples = len(s.world.point(trial).Samples)
		}
	}
	onTarget := s.streak > 0
	if !slices.Equal(best, s.last.Best) {
		onTarget = s.world.Gap(best) <= s.protocol.Within
	}
	s.Queries, s.last = append(s.Queries, q), q
	if s.streak++; !onTarget {
		s.streak = 0
	}
	if s.streak == steadyQueries && s.Reached == nil {
		s.reach()
	}
}

func (s *scorer) reach() {
	first := s.Queries[len(s.Queries)-s.streak]
	s.Reached = &first
}
