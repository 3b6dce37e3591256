package space

// manySwitches is the number of switches from which a space is too large to
// list, and most of them can be expected to do nothing.
// Beside quantities it takes more, or known promise: up to there, a model that varies all at once
// learns faster than two that take turns.
const manySwitches, manyBesideQuantities = 16, 128

// IsFlag reports whether a parameter is a choice among a few values whose order
// says nothing, as opposed to a quantity such as a tile size.
func (p *Param) IsFlag() bool {
	const mostLabels = 8
	return p.isSwitch() || p.Kind == Text && p.Size() > 1 && p.Size() <= mostLabels
}

func (p *Param) isSwitch() bool { return p.Size() == 2 || p.Group != "" && len(p.Values) > 1 }

// ManyFlags reports whether the space is made mostly of members of groups and
// on-off parameters. A table is not: it lacks most combinations of them.
func (s *Spec) ManyFlags() bool {
	switches, quantities, enough := 0, 0, manyBesideQuantities
	for i := range s.Params {
		if p := &s.Params[i]; p.isSwitch() {
			if switches++; len(p.Promise) > 0 {
				enough = manySwitches
			}
		} else if !p.IsFlag() && p.Size() > 1 {
			quantities++
		}
	}
	return s.Table == nil && switches >= manySwitches && (quantities == 0 || switches >= max(enough, 2*quantities))
}
