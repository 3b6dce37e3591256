package oracle

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"hone/replay/table"
)

// A Twin is a trial that built the same program as another, and shares its samples.
type Twin struct {
	Trial        int     `json:"trial"`
	BuildSeconds float64 `json:"build_s"`
	// Params holds those in which it differs: a number, or else its spelling.
	Params map[string]any `json:"params"`
}

// A trialExport is an export that says what its run made of each trial, so that
// it gives the same oracle as the run.
type trialExport struct {
	*export
	objective, round, pass, trialStatus, twins int

	// runs is in the order of the file, and inputs is the number that each has.
	runs   []string
	inputs int
	trials map[string]*exportedTrial
	passes map[string]*Pass
	// spellings holds those of the parameters' numbers. A spreadsheet changes
	// them, but not within the twins.
	spellings map[paramValue]string
}

type paramValue struct {
	param int
	value float64
}

type exportedTrial struct {
	run, id, line int
	config        []string
	observation
	twins []Twin
}

// byTrial returns nil for an export that lacks the columns, as the first release's do.
func (e *export) byTrial() *trialExport {
	t := &trialExport{export: e, trials: map[string]*exportedTrial{}, passes: map[string]*Pass{}, spellings: map[paramValue]string{}}
	for name, index := range map[string]*int{"objective": &t.objective, "round_id": &t.round, "pass_id": &t.pass, "trial_status": &t.trialStatus, "twin_trials": &t.twins} {
		at := slices.IndexFunc(e.names[e.build:], func(found string) bool { return isNamed(found, name) })
		if *index = e.build + at; at < 0 {
			return nil
		}
	}
	return t
}

func (t *trialExport) read() error {
	if err := t.survey(); err != nil {
		return err
	}
	if err := t.eachRow(t.add); err != nil {
		return err
	}
	trials := slices.Collect(maps.Values(t.trials))
	for _, trial := range t.trials {
		for _, twin := range trial.twins {
			same, err := t.twinOf(trial, twin)
			if err != nil {
				return err
			} else if !slices.Equal(same.config, trial.config) { // as they are if the parameter is ignored
				trials = append(trials, same)
			}
		}
	}
	slices.SortFunc(trials, func(a, b *exportedTrial) int { return cmp.Or(a.run-b.run, a.id-b.id, a.line-b.line) })
	for _, trial := range trials {
		if len(trial.samples) > 0 {
			trial.value = stat.Mean(trial.samples, nil)
		}
		if err := t.pool.add(trial.config, trial.line, trial.observation); err != nil {
			return fmt.Errorf("line %d: %w", trial.line, err)
		}
	}
	return t.checkParams()
}

// survey finds the runs, which must have measured the same thing.
func (t *trialExport) survey() error {
	inputs := map[string]map[string]bool{} // by run
	var objective *cell
	err := t.eachRow(func(r row) error {
		if objective == nil {
			objective = new(t.cell(r, t.objective))
		} else if !strings.EqualFold(r.cells[t.objective], objective.text) {
			return fmt.Errorf("%v differs from %.60q on line %d; an oracle has one objective", t.cell(r, t.objective), objective.text, objective.line)
		}
		if run := r.cells[runColumn]; r.cells[t.round] != "" {
			if inputs[run] == nil {
				inputs[run] = map[string]bool{}
			}
			inputs[run][r.cells[t.input]] = true
		}
		if !slices.Contains(t.runs, r.cells[runColumn]) {
			t.runs = append(t.runs, r.cells[runColumn])
		}
		return t.checkGoal(r)
	})
	measured := slices.Sorted(maps.Keys(inputs))
	for _, run := range measured {
		if t.inputs = len(inputs[run]); err == nil && !maps.Equal(inputs[run], inputs[measured[0]]) {
			err = fmt.Errorf("the runs %.60q and %.60q have other inputs, so their samples cannot be compared; export one run", measured[0], run)
		}
	}
	return err
}

func (t *trialExport) add(r row) error {
	status := strings.ToLower(r.cells[t.trialStatus])
	if status == "" {
		return nil // the run has not judged it yet
	}
	trial, err := t.trialOf(r)
	if err != nil {
		return err
	}
	if text := r.cells[t.twins]; text != "" && json.Unmarshal([]byte(table.Unguard(text)), &trial.twins) != nil {
		return fmt.Errorf("%v is not as hone wrote it; export the run again", t.cell(r, t.twins))
	}
	warmup, err := t.isWarmup(r)
	if err != nil {
		return err
	}
	o, err := t.observe(r)
	// A cut says nothing against the full samples of another run.
	trial.buildSeconds, trial.disqualifies = o.buildSeconds, status != "ok" && status != "cut"
	if err != nil || warmup || status != "ok" || o.samples == nil {
		return err
	}
	key := strings.Join([]string{r.cells[runColumn], r.cells[t.round], r.cells[t.pass]}, "\x00")
	if t.passes[key] == nil {
		t.passes[key] = &Pass{}
	}
	if pass := t.passes[key]; pass.Add(0, t.inputs, o.value, o.seconds[0]) {
		trial.samples, trial.seconds = append(trial.samples, pass.Value), append(trial.seconds, pass.Seconds)
		delete(t.passes, key)
	}
	return nil
}

func (t *trialExport) trialOf(r row) (*exportedTrial, error) {
	id, isNumber := parseTypedNumber(r.cells[trialColumn])
	if !isNumber {
		return nil, fmt.Errorf("%v is not a number", t.cell(r, trialColumn))
	}
	config := t.config(r)
	key := r.cells[runColumn] + "\x00" + strings.Join(config, "\x00")
	if t.trials[key] == nil {
		t.trials[key] = &exportedTrial{run: slices.Index(t.runs, r.cells[runColumn]), id: int(id), line: r.line, config: config}
		for i, text := range config {
			if x, isNumber := parseTypedNumber(text); isNumber {
				t.spellings[paramValue{i, x}] = text
			}
		}
	}
	return t.trials[key], nil
}

func (t *trialExport) twinOf(trial *exportedTrial, twin Twin) (*exportedTrial, error) {
	same := *trial
	same.id, same.buildSeconds, same.config = twin.Trial, twin.BuildSeconds, slices.Clone(trial.config)
	for name, value := range twin.Params {
		i := slices.IndexFunc(t.pool.domains, func(d *domain) bool { return d.name == name })
		if i < 0 {
			i = slices.IndexFunc(t.pool.domains, func(d *domain) bool { return strings.EqualFold(d.name, name) })
		}
		switch x, isNumber := value.(float64); {
		case i < 0 && matches(name, t.ignored...):
		case i < 0:
			return nil, fmt.Errorf("line %d: twin_trials names the parameter %.60q, which has no column; restore that, or leave it out with --ignore-column", trial.line, name)
		case !isNumber:
			same.config[i] = fmt.Sprint(value)
		case t.spellings[paramValue{i, x}] != "":
			same.config[i] = t.spellings[paramValue{i, x}]
		case t.marks.comma.first != nil:
			same.config[i] = strings.Replace(strconv.FormatFloat(x, 'f', -1, 64), ".", ",", 1)
		default:
			same.config[i] = strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	return &same, nil
}

// checkParams refuses a number that only some runs have, which would pass for text.
func (t *trialExport) checkParams() error {
	for _, d := range t.pool.domains {
		if code, lacking := d.codes[""]; lacking && len(t.runs) > 1 && slices.ContainsFunc(d.spellings, spelling.isNumber) {
			return fmt.Errorf("line %d: this run lacks the parameter %.60q of another; export one run", d.spellings[code].line, d.name)
		}
	}
	return nil
}
