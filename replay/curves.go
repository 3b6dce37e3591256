package replay

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"hone/events"
	"hone/modeler/quality"
)

// An Axis is a way to count what learning has cost.
type Axis string

// The axes. The thesis's cost is a suite's alone: it pays for a program's
// counters again with each instance.
const (
	Cases      Axis = "cases"
	Cost       Axis = "cost_s"
	ThesisCost Axis = "thesis_cost_s"
)

// gridSteps is the number of points of a curve for each doubling of the cost.
const gridSteps = 8

// A Yardstick is how a subject's source compares strategies.
type Yardstick struct {
	Measure  string
	Baseline string
	// Axes holds the source's own first.
	Axes []Axis
}

// Yardsticks is by subject.
var Yardsticks = map[events.Subject]Yardstick{
	events.Choice:   {quality.Kappa, events.StrategyRandom, []Axis{Cases, Cost}},
	events.RunTime:  {quality.RMSE, events.StrategyFixed, []Axis{Cost, Cases}},
	events.Speedups: {quality.Accuracy, events.StrategyRandom, []Axis{ThesisCost, Cost}},
}

// A checkpoint is one model of one course.
type checkpoint struct {
	spent  map[Axis]float64
	report quality.Report
}

// A LearningScore is how one strategy learned one oracle.
type LearningScore struct {
	Oracle   string         `json:"oracle"`
	Subject  events.Subject `json:"subject"`
	Strategy string         `json:"strategy"`
	Seeds    int            `json:"seeds"`
	// Spent and Final are at the end of a course.
	Spent map[Axis]Spread   `json:"spent"`
	Final map[string]Spread `json:"final"`
	// Curves hold means over the seeds.
	Curves map[Axis][]LearningPoint `json:"curves"`
	// Speedups are absent from the baseline's own score.
	Speedups map[Axis]Speedup `json:"speedups,omitempty"`
}

// A LearningPoint is the quality after spending so much.
type LearningPoint struct {
	Spent   float64           `json:"spent"`
	Quality map[string]Figure `json:"quality"`
}

// A Speedup is the thesis's measure: how many times more a baseline spends to
// first reach the best value of a measure that both strategies reach.
type Speedup struct {
	Baseline      string  `json:"baseline"`
	Measure       string  `json:"measure"`
	Common        float64 `json:"common"`
	Spent         float64 `json:"spent"`
	BaselineSpent float64 `json:"baseline_spent"`
	Ratio         float64 `json:"ratio"`
	// Ahead says that Common is the baseline's own best.
	Ahead bool `json:"reaches_baseline_best"`
}

// A StudyComparison is a set of courses: strategies by seeds.
type StudyComparison struct {
	// Courses holds one for each strategy, less its seed.
	Courses   []Course
	FirstSeed uint64
	Seeds     int
}

// Run simulates on all cores. Its results do not depend on how many there are.
func (c *StudyComparison) Run(ctx context.Context, recording *Recording) ([]LearningScore, error) {
	courses := make([][]checkpoint, len(c.Courses)*c.Seeds)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range courses {
		group.Go(func() (err error) {
			course := c.Courses[i/c.Seeds]
			course.Settings.Learning = new(*course.Settings.Learning)
			course.Settings.Seed, course.Settings.Learning.Compared = c.FirstSeed+uint64(i%c.Seeds), true
			courses[i], err = recording.examine(ctx, course)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("%s: %w", recording.Name, err)
	}
	yardstick := Yardsticks[recording.Subject()]
	scores := make([]LearningScore, len(c.Courses))
	for i, course := range c.Courses {
		scores[i] = summarise(courses[i*c.Seeds:(i+1)*c.Seeds], yardstick.Axes)
		scores[i].Oracle, scores[i].Subject, scores[i].Strategy = recording.Name, recording.Subject(), course.Settings.Strategy
	}
	baseline := slices.IndexFunc(scores, func(s LearningScore) bool { return s.Strategy == yardstick.Baseline })
	if baseline < 0 {
		baseline = len(scores) - 1
	}
	for i := range scores {
		if i != baseline {
			scores[i].Speedups = speedups(&scores[i], &scores[baseline], yardstick)
		}
	}
	return scores, nil
}

// examine scores each model of a course on the part of the recording that was kept from it.
func (r *Recording) examine(ctx context.Context, course Course) ([]checkpoint, error) {
	exam, err := r.newExam(course.Settings.Seed)
	if err != nil {
		return nil, err
	}
	var book events.Notebook
	var checkpoints []checkpoint
	err = exam.rest.Learn(ctx, course, func(e events.Event, now float64) error {
		err := book.Fold(e)
		if model, isModel := e.Body.(*events.Model); isModel && model.Learned() {
			checkpoints = append(checkpoints, checkpoint{r.spent(&book, now), exam.score(model)})
		}
		return err
	})
	if err == nil && book.Finished.Outcome == events.Failed {
		err = fmt.Errorf("strategy %s, seed %d: %s", course.Settings.Strategy, course.Settings.Seed, book.Finished.Reason)
	}
	return checkpoints, err
}

func (r *Recording) spent(book *events.Notebook, now float64) map[Axis]float64 {
	spent := map[Axis]float64{Cases: float64(len(book.Cases)), Cost: now * float64(book.Session.Capacity.Runners)}
	if r.Subject() == events.Speedups {
		for _, c := range book.Cases {
			spent[ThesisCost] += book.Seconds(c) + float64(suiteRuns*len(c.Counters))*r.baselineValue(c.Config)
		}
	}
	return spent
}

func summarise(courses [][]checkpoint, axes []Axis) LearningScore {
	score := LearningScore{Seeds: len(courses), Spent: map[Axis]Spread{}, Final: map[string]Spread{}, Curves: map[Axis][]LearningPoint{}}
	finals := map[string][]float64{}
	for _, course := range courses {
		for _, measure := range course[len(course)-1].report {
			finals[measure.Name] = append(finals[measure.Name], measure.Value)
		}
	}
	for name, values := range finals {
		score.Final[name] = spreadOf(values)
	}
	for _, axis := range axes {
		var firsts, lasts []float64
		for _, course := range courses {
			firsts, lasts = append(firsts, course[0].spent[axis]), append(lasts, course[len(course)-1].spent[axis])
		}
		score.Spent[axis] = spreadOf(lasts)
		// The curve begins once every seed has a model.
		for spent, last := slices.Max(firsts), slices.Max(lasts); ; spent = min(nextOnGrid(spent, axis), last) {
			if score.Curves[axis] = append(score.Curves[axis], meanAt(courses, axis, spent)); spent >= last {
				break
			}
		}
	}
	return score
}

func nextOnGrid(spent float64, axis Axis) float64 {
	next := math.Exp2(math.Floor(gridSteps*math.Log2(max(spent, 1e-9))+1.001) / gridSteps)
	if axis == Cases {
		return math.Ceil(next)
	}
	return next
}

// meanAt takes each course's latest model, which a course that has ended keeps.
func meanAt(courses [][]checkpoint, axis Axis, spent float64) LearningPoint {
	sums, counts := map[string]Figure{}, map[string]Figure{}
	for _, course := range courses {
		latest := course[0]
		for _, each := range course {
			if each.spent[axis] <= spent {
				latest = each
			}
		}
		for _, measure := range latest.report {
			sums[measure.Name] += Figure(measure.Value)
			counts[measure.Name]++
		}
	}
	for name := range sums {
		sums[name] /= counts[name]
	}
	return LearningPoint{spent, sums}
}

func speedups(own, baseline *LearningScore, yardstick Yardstick) map[Axis]Speedup {
	sign := 1.0
	if !quality.HigherIsBetter(yardstick.Measure) {
		sign = -1
	}
	merit := func(point LearningPoint) float64 { return sign * float64(point.Quality[yardstick.Measure]) }
	best := func(curve []LearningPoint) float64 {
		highest := math.Inf(-1)
		for _, point := range curve {
			highest = max(highest, merit(point))
		}
		return highest
	}
	result := map[Axis]Speedup{}
	for _, axis := range yardstick.Axes {
		ours, theirs := own.Curves[axis], baseline.Curves[axis]
		common := min(best(ours), best(theirs))
		reaches := func(point LearningPoint) bool { return merit(point) >= common }
		spent, baselineSpent := ours[slices.IndexFunc(ours, reaches)].Spent, theirs[slices.IndexFunc(theirs, reaches)].Spent
		result[axis] = Speedup{baseline.Strategy, yardstick.Measure, sign * common, spent, baselineSpent, baselineSpent / spent, common == best(theirs)}
	}
	return result
}
