package oracle

import (
	"encoding/json"
	"fmt"
	"slices"
)

func readKernelTuner(d *document, columns Columns) (*Table, error) {
	var names []string
	if err := d.field("tune_params_keys", &names); err != nil {
		return nil, err
	}
	p, err := newPool(names)
	if err != nil {
		return nil, d.errorAt(d.fields["tune_params_keys"], fmt.Errorf("tune_params_keys: %w", err))
	}
	// Python's None may be one of a parameter's values.
	var declared map[string][]json.RawMessage
	if d.field("tune_params", &declared) == nil {
		for _, param := range p.domains {
			param.declared = slices.ContainsFunc(declared[param.name], func(raw json.RawMessage) bool { return isMissing(spell(raw)) })
		}
	}
	goal, err := cacheObjective(d, columns)
	if err != nil {
		return nil, err
	}
	for _, s := range d.cache {
		var entry cacheEntry
		if err := d.decode(s, &entry); err != nil {
			return nil, d.errorAt(s, fmt.Errorf("cache entry: %w", err))
		}
		if err := entry.addTo(p, names, goal); err != nil {
			return nil, d.errorAt(s, err)
		}
	}
	return p.table(goal.maximize, interpretJSON)
}

// cacheObjective reads a field that is one name, a list of them, or in old files absent.
func cacheObjective(d *document, columns Columns) (objective, error) {
	var name string
	var names []string
	if d.field("objective", &name) != nil {
		if err := d.field("objective", &names); err != nil {
			return objective{}, err
		}
	} else if name != "" {
		names = []string{name}
	}
	goal, err := chooseObjective(names, columns)
	if err != nil {
		return goal, d.errorAt(d.fields["objective"], err)
	}
	return goal, nil
}

// A cacheEntry has parameters and measurements side by side. Its times are in milliseconds.
type cacheEntry map[string]json.RawMessage

func (e cacheEntry) addTo(p *pool, names []string, goal objective) error {
	config, err := spellConfig(names, e)
	if err != nil {
		return err
	}
	var recorded, time, runs, build figures
	for _, field := range []struct {
		name string
		into *figures
	}{{goal.name, &recorded}, {"time", &time}, {"times", &runs}, {"compile_time", &build}} {
		if raw, ok := e[field.name]; ok {
			if err := field.into.UnmarshalJSON(raw); err != nil {
				return fmt.Errorf("%s: %w", field.name, err)
			}
		}
	}
	// Newer files mark a failure with __error__, older ones with a string for its
	// time, and the oldest with an absurd time.
	const absurdTime = 1e20
	_, failed := e["__error__"]
	failed = failed || len(time) == 1 && (!isFinite(float64(time[0])) || time[0] >= absurdTime)

	var o observation
	if !failed {
		if recorded == nil {
			return fmt.Errorf("the entry has neither %q nor a mark of failure", goal.name)
		}
		o = goal.observe(recorded, time.times(millisecond), runs.times(millisecond))
	}
	o.buildSeconds = mean(build.times(millisecond))
	return p.add(config, 0, o)
}
