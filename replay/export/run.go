package export

import (
	"cmp"
	"errors"

	"hone/events"
)

var errEnough = errors.New("enough has been read")

// A Source passes the events of a run to deliver, each time that it is called.
// It may leave out the bodies of the skipped kinds.
type Source func(skipped []events.Kind, deliver func(events.Event) error) error

// Decoding is most of the work, so each reading skips what the other is for.
var (
	skippedFirst  = []events.Kind{new(events.Round).Kind(), new(events.Sample).Kind()}
	skippedSecond = []events.Kind{new(events.Request).Kind(), new(events.Estimate).Kind()}
)

// A run is what is known of the trials at the end of a log. Its ledger gets no
// estimates, as ranking makes a long run slow, and its rounds only in the second reading.
type run struct {
	events.Ledger
	began int64
	last  uint64
	// requests is by trial.
	requests []request
	// outliers is keyed by round and pass.
	outliers map[[2]int]bool
	// twins holds, by trial, the later ones that its samples stand for.
	twins map[int][]*events.Trial
}

type request struct {
	phase events.Phase
	time  int64
}

func readRun(source Source) (*run, error) {
	r := &run{outliers: map[[2]int]bool{}, twins: map[int][]*events.Trial{}}
	return r, source(skippedFirst, r.fold)
}

func (r *run) fold(e events.Event) error {
	r.last = e.Seq
	switch body := e.Body.(type) {
	case nil, *events.Round, *events.Sample:
		return nil
	case *events.Estimate:
		return r.foldEstimate(e, body)
	}
	if err := r.Fold(e); err != nil {
		return err
	}
	switch body := e.Body.(type) {
	case *events.Started:
		r.began = e.Time
	case *events.Request:
		r.requests = append(r.requests, request{body.Phase, e.Time})
	case *events.Built:
		if trial := r.Trials[body.Trial]; trial.Subject != trial {
			r.twins[trial.Subject.ID] = append(r.twins[trial.Subject.ID], trial)
		}
	}
	return nil
}

func (r *run) foldEstimate(e events.Event, estimate *events.Estimate) error {
	for _, pass := range estimate.Outliers {
		r.outliers[[2]int{estimate.Round, pass}] = true
	}
	for _, known := range estimate.Trials {
		if known.Trial < 0 || known.Trial >= len(r.Trials) {
			return r.Fold(e) // which refuses it
		}
		r.Trials[known.Trial].Status = known.Status
	}
	return nil
}

// A row is an event in its setting.
type row struct {
	*run
	event events.Event
	// These are set for a sample or a build. First marks a trial's first row of samples.
	trial *events.Trial
	phase events.Phase
	host  string
	first bool
	// sample is set for one that ran, and stands in for a failed build.
	sample *events.Sample
	// taken counts the samples so far, and spent their seconds and those of the builds.
	taken int
	spent float64
	// count is the part of a reading, and update that of a model, that the row is about.
	count  events.Count
	update update
}

// eachEvent visits each event of the runs. Of one that is going on, it leaves
// out what came after the first reading.
func eachEvent(sources []Source, visit func(*row) error) error {
	for _, source := range sources {
		whole, err := readRun(source)
		if err != nil {
			return err
		}
		c := &cursor{run: whole, builders: map[int]string{}, sampled: make([]bool, len(whole.Trials))}
		err = source(skippedSecond, func(e events.Event) error {
			if e.Seq > whole.last {
				return errEnough
			}
			if err := c.advance(e); err != nil {
				return err
			}
			return visit(&c.row)
		})
		if err != nil && !errors.Is(err, errEnough) {
			return err
		}
	}
	return nil
}

// A cursor moves a row through a log.
type cursor struct {
	row
	sessionHost string
	// builders and sampled are by trial.
	builders map[int]string
	sampled  []bool
}

func (c *cursor) advance(e events.Event) error {
	c.event, c.sample = e, nil
	switch body := e.Body.(type) {
	case *events.Session:
		c.sessionHost = body.Host
	case *events.Claim:
		if body.By == events.Compiler {
			c.builders[body.Job] = body.Host
		}
	case *events.Round:
		return c.Fold(e)
	case *events.Built:
		c.trial, c.phase, c.host = c.Trials[body.Trial], c.requests[body.Trial].phase, cmp.Or(c.builders[body.Trial], c.sessionHost)
		if !body.Cached {
			c.spent += body.Seconds
		}
		if body.Status != events.OK {
			c.sample = &events.Sample{Trial: body.Trial, Status: body.Status, Detail: body.Detail}
		}
	case *events.Sample:
		if err := c.Fold(e); err != nil {
			return err
		}
		if body.Status.Ran() {
			c.sample, c.trial, c.phase, c.host = body, c.Trials[body.Trial], c.Rounds[body.Round].Phase, cmp.Or(body.Host, c.sessionHost)
			c.first, c.sampled[body.Trial] = !c.sampled[body.Trial], true
			c.taken, c.spent = c.taken+1, c.spent+body.Wall
		}
		if c.Completed != nil {
			c.Rounds[body.Round] = nil // or a million of them would stay in memory
		}
	}
	return nil
}

// ran reports whether the row's sample is one, and not a failed build.
func (r *row) ran() bool { return r.sample != nil && r.sample == r.event.Body }

// pass returns the position of the sample's pass in its round.
func (r *row) pass() int { return r.sample.Slot / len(r.Inputs) }

func direction(goal events.Goal) string {
	if goal.Maximize {
		return "maximize"
	}
	return "minimize"
}
