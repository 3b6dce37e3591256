package loops

import "slices"

// shortTrips is the longest loop that gcc unrolls completely of its own accord.
const shortTrips = 16

// Groups returns the loops as they can be timed, and fills in Around and Along.
// A long loop is alone. The short loops in one outer loop are a group, which the
// one that does the most work leads: samples cannot tell their times apart, as a
// stall lands on whichever of their instructions happens to be next.
func (f *File) Groups() [][]*Site {
	var groups [][]*Site
	named := map[string]bool{}
	for _, site := range f.Sites {
		if site.Skipped != "" || named[site.Name()] {
			continue
		}
		named[site.Name()] = true // loops on one line are timed as one
		if site.Trips == 0 || site.Trips > shortTrips || site.NoDirective != "" {
			groups = append(groups, []*Site{site})
			continue
		}
		site.Around = site.outer
		if at := slices.IndexFunc(groups, func(g []*Site) bool { return site.outer != nil && slices.Equal(g[0].Around, site.outer) }); at >= 0 {
			groups[at] = append(groups[at], site)
		} else {
			groups = append(groups, []*Site{site})
		}
	}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b *Site) int { return b.work() - a.work() })
		group[0].Along = nil
		for _, other := range group[1:] {
			group[0].Along = append(group[0].Along, other.Line)
		}
	}
	return groups
}

func (s *Site) work() int { return int(s.Trips) * (s.FloatOps + s.IntOps + s.Loads + s.Stores) }
