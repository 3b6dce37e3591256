package replay

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"hone/events"
	"hone/events/space"
)

// maxHints keeps the first event of a run, and each model fit, small.
const maxHints = 200

// Hints translates a recording into hints for a run on another space.
// Parameters match by name, and one that the recording lacks keeps its default.
// A number moves to the nearest that the space has; a point that is not valid
// there is dropped. Of many, the best half of the quota is kept, and an even
// selection of the rest.
func (r *Recording) Hints(target *space.Space) ([]events.Hint, error) {
	sources := make([]int, len(target.Params))
	for i, p := range target.Params {
		sources[i] = slices.IndexFunc(r.Params, func(other space.Param) bool { return other.Name == p.Name })
	}
	if slices.Max(sources) < 0 {
		return nil, fmt.Errorf("%s shares no parameter name with this experiment, so it can give no hints", r.Name)
	}
	var hints []events.Hint
	for _, point := range r.Points {
		if config := r.translate(point.Config, sources, target); config != nil {
			hint := events.Hint{Config: config, Failed: point.Failed}
			if !point.Failed {
				hint.Loss = math.Log1p(r.Gap(point.Config))
			}
			hints = append(hints, hint)
		}
	}
	slices.SortStableFunc(hints, func(a, b events.Hint) int { return cmp.Compare(hintRank(a), hintRank(b)) })
	seen := map[string]bool{}
	hints = slices.DeleteFunc(hints, func(hint events.Hint) bool {
		repeated := seen[hint.Config.Key()]
		seen[hint.Config.Key()] = true
		return repeated
	})
	if len(hints) == 0 {
		return nil, fmt.Errorf("no configuration of %s is valid in this experiment, so it can give no hints", r.Name)
	}
	if len(hints) > maxHints {
		const half = maxHints / 2
		for i, rest := 0, len(hints)-half; i < half; i++ {
			hints[half+i] = hints[half+i*rest/half]
		}
		hints = hints[:maxHints]
	}
	return hints, nil
}

func hintRank(hint events.Hint) float64 {
	if hint.Failed {
		return math.Inf(1)
	}
	return hint.Loss
}

func (r *Recording) translate(point space.Config, sources []int, target *space.Space) space.Config {
	config := slices.Clone(target.Baseline())
	for i, source := range sources {
		if source < 0 {
			continue
		}
		p, other := &target.Params[i], &r.Params[source]
		value, known := p.Adopt(other, point[source])
		if !known && (p.Kind == space.Text || other.Kind == space.Text) {
			return nil
		} else if !known {
			value = p.Nearest(value)
		}
		config[i] = value
	}
	if !target.Admit(config) {
		return nil
	}
	return config
}
