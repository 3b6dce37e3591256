package replay

import (
	"context"
	"errors"
	"slices"

	"hone/events"
	"hone/events/space"
	"hone/modeler"
	"hone/stages"
)

// pointValues is how many values one event lists of an oracle's points.
const pointValues = 50_000

// A Course is one simulated run that learns from a recording.
type Course struct {
	Run      string
	Settings events.Settings
	Limits   events.Limits
	Workers  int
}

func (r *Recording) studyExperiment() events.Experiment {
	experiment := r.experiment()
	if experiment.Study = r.Study; r.Study == nil {
		experiment.Study = &events.Study{}
	}
	if r.timed {
		experiment.Run.Objective = events.WallTime
	}
	return experiment
}

// asRanges replaces each list of more numbers than a learner is told by their
// range, so that one event can hold the parameters.
func asRanges(params []space.Param) []space.Param {
	params = slices.Clone(params)
	for i := range params {
		if p := &params[i]; p.Kind != space.Text && len(p.Values) > modeler.MaxLevels {
			if p.Min, p.Max, p.Values = p.Values[0], p.Values[len(p.Values)-1], nil; p.Kind == space.Int {
				p.Step = 1
			}
		}
	}
	return params
}

// studyWorld answers for a suite's counters too.
type studyWorld struct {
	oracleWorld
	ledger *events.Ledger
}

func (w *studyWorld) Sample(trial *events.Trial, sample *events.Sample) {
	round := w.ledger.Rounds[sample.Round]
	if round.Phase != events.PhaseCount {
		w.oracleWorld.Sample(trial, sample)
		return
	}
	reading := *w.profiles[trial.Workload]
	reading.Counts = slices.DeleteFunc(slices.Clone(reading.Counts), func(count events.Count) bool { return !slices.Contains(round.Counters, count.Name) })
	reading.Runs = suiteRuns * len(reading.Counts)
	sample.Status, sample.Reading, sample.Wall = events.OK, &reading, float64(reading.Runs)*w.point(trial).Value
}

// Learn simulates a course, and passes each event to observe with the simulated
// time. Unless the course is one of a comparison, its events hold all that
// replaying them needs.
func (r *Recording) Learn(ctx context.Context, course Course, observe func(e events.Event, now float64) error) error {
	learning := *course.Settings.Learning
	started := &events.Started{Run: course.Run, Experiment: r.studyExperiment(), Settings: course.Settings, Logic: stages.Logic}
	learning.Oracle, started.Settings.Learning, started.Settings.Job = r.Name, &learning, events.JobLearn
	simulation := &Simulation{Deadline: course.Limits.Seconds}
	if !learning.Compared {
		started.Experiment.Space.Table = nil
		if r.Subject() != events.Speedups {
			started.Experiment.Space.Params = asRanges(r.Params)
		}
		for chunk := range slices.Chunk(r.Points, max(pointValues/len(r.Params), 1)) {
			points := &events.Points{Configs: make([]space.Config, len(chunk))}
			for i := range chunk {
				points.Configs[i] = chunk[i].Config
			}
			simulation.Preface = append(simulation.Preface, points)
		}
	}
	session := &events.Session{Platform: stages.Platform(), Limits: course.Limits, Capacity: events.Capacity{Runners: course.Workers, Builders: course.Workers}}
	// The truth is the mean of a point's samples, so one sample must be any of
	// them. The first that was recorded is often a warm-up.
	first := func(trial int) int {
		return int(events.Random(course.Settings.Seed, events.Runner, trial).Uint32() >> 2)
	}
	world := &studyWorld{oracleWorld{Recording: r, taken: map[int]int{}, first: first}, &simulation.Ledger}
	var observed error
	err := simulation.Run(started, session, world, func(e events.Event) bool {
		observed = observe(e, simulation.Now)
		return observed == nil && ctx.Err() == nil
	})
	return errors.Join(err, observed, ctx.Err())
}
