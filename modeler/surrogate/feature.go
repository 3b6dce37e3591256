package surrogate

// A view is one way in which two values of an input can be alike.
type view int

const (
	// byIdentity makes all different values equally far apart.
	byIdentity view = iota
	// byPosition carries a trend across the whole range.
	byPosition
	// byNearness stops growing beyond a short distance. Without it, an input
	// whose two ends are equally bad seems not to matter.
	byNearness
	// byRoundness sets the powers of two apart from the other values.
	byRoundness
)

// A feature is one view of one axis. A process learns a weight for each.
type feature struct {
	axis  *axis
	view  view
	prior float64 // the weight expected before any data
}

// newFeatures returns the features of axes, those of one axis side by side.
func newFeatures(axes []axis) []feature {
	// The more inputs there are, the less each is expected to matter.
	share := 1 / float64(max(len(axes), 6))
	crowded := switchesCrowdOutSizes(axes)
	var features []feature
	for i := range axes {
		a := &axes[i]
		a.firstFeature = len(features)
		if !a.Ordered {
			prior := 0.6 * share
			if crowded && len(a.Levels) == 2 {
				prior *= 0.3
			}
			features = append(features, feature{a, byIdentity, prior})
			continue
		}
		features = append(features, feature{a, byPosition, 3 * share}, feature{a, byNearness, 0.5 * share})
		if a.mixed {
			features = append(features, feature{a, byRoundness, 0.5 * share})
		}
	}
	return features
}

// switchesCrowdOutSizes reports whether sizes stand among many on-off inputs.
// Most of those do nothing, yet flipping them would pass for exploring, and
// the sizes would stay where they first looked good.
func switchesCrowdOutSizes(axes []axis) bool {
	const many = 10
	switches, sizes := 0, 0
	for i := range axes {
		if axes[i].Ordered {
			sizes++
		} else if len(axes[i].Levels) == 2 {
			switches++
		}
	}
	return switches > many && sizes > 0
}

// encode returns what the feature sees of the value v.
func (f *feature) encode(v float64) float64 {
	switch f.view {
	case byPosition, byNearness:
		return f.axis.position(v)
	case byRoundness:
		if isRound(v) {
			return 1
		}
		return 0
	default:
		return v
	}
}

// addDistances adds to dst weight times the squared distance, at most 1, from
// code to each of codes.
func (f *feature) addDistances(dst []float64, weight, code float64, codes []float64) {
	dst = dst[:len(codes)]
	switch f.view {
	case byIdentity:
		for i, other := range codes {
			if other != code {
				dst[i] += weight
			}
		}
	case byNearness:
		const reach = 0.3
		for i, other := range codes {
			d := (code - other) * (code - other)
			dst[i] += weight * d / (d + reach*reach)
		}
	default:
		for i, other := range codes {
			dst[i] += weight * (code - other) * (code - other)
		}
	}
}
