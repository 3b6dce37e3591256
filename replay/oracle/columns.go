package oracle

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"hone/events/space"
)

var (
	ownSample = regexp.MustCompile(`(?i)^time[\pZ_-]s([\pZ_-]?\d+)?$`)
	ownBuild  = regexp.MustCompile(`(?i)^build[\pZ_-]s$`)
	// nearlyOwn matches names such as "time_ms_2", "Time (s)", "time_s.1" and "buildS".
	nearlyOwn = regexp.MustCompile(`(?i)^(time\PL+[mun]?s(\PL.*)?|build\PL*[mun]?s\PL*|(time|build\PL*time)\PL*)$`)
	digits    = regexp.MustCompile(`\d+`)
	// People add these to a table: notes for a reader, and what they did or found.
	note    = regexp.MustCompile(`(?i)^(note|remark|comment)s?$`)
	logbook = regexp.MustCompile(`(?i)^(id|date|time\PL?stamp|speed\PL?up|(mean|median|average|avg)\PL*time\PL*|time\PL*(mean|median|average|avg))$`)
)

// ParamPrefix declares a column a parameter, whatever its name, place and values.
const ParamPrefix = "param."

// ParamColumn returns the header under which a table keeps a parameter as it is.
func ParamColumn(p *space.Param) string {
	named := func(pattern *regexp.Regexp) bool { return pattern.MatchString(p.Name) }
	numeric := func(label string) bool { return spelling{text: label}.isNumber() || formattedNumber.MatchString(label) }
	if slices.ContainsFunc([]*regexp.Regexp{ownSample, ownBuild, nearlyOwn, note, logbook}, named) || slices.ContainsFunc(p.Labels, numeric) {
		return ParamPrefix + p.Name
	}
	return p.Name
}

func (c Columns) leavesOut(name string) bool {
	return matches(name, c.Ignore...) || note.MatchString(name)
}

func errNamedTwice(name string) error {
	return fmt.Errorf("two columns are named %.60q; rename one", name)
}

func (c Columns) isSample(name string) bool {
	return ownSample.MatchString(name) || matches(name, c.Samples...)
}

// matches tries each pattern as a plain name first, for "Run1 [ms]" is also a glob.
func matches(name string, patterns ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.ToLower(strings.TrimSpace(pattern))
		if pattern == name {
			return true
		}
		matched, _ := path.Match(pattern, name) // a malformed glob was meant as a name
		return matched && name != ""
	})
}

// A layout says what each column of a table is for.
type layout struct {
	params  []int
	samples []timeColumn
	build   *timeColumn
	unnamed []int // margins, which must be empty
}

type timeColumn struct {
	index int
	unit  unit
}

// layout sorts a table's columns. Those that the user names take the place of
// ours, which then are left out: a measurement is never a parameter.
func (c Columns) layout(names []string) (layout, error) {
	var l layout
	var named, own, builds, ownBuilds []timeColumn
	seen := map[string]bool{}
	for i, name := range names {
		if c.leavesOut(name) {
			continue
		}
		if name != "" && seen[name] {
			return l, errNamedTwice(name)
		}
		seen[name] = true
		switch {
		case name == "":
			l.unnamed = append(l.unnamed, i)
		case matches(name, c.Build):
			builds = append(builds, timeColumn{i, headerUnit(name)})
		case ownBuild.MatchString(name):
			ownBuilds = append(ownBuilds, timeColumn{i, second})
		case matches(name, c.Samples...):
			named = append(named, timeColumn{i, c.sampleUnit(name)})
		case ownSample.MatchString(name):
			own = append(own, timeColumn{i, second})
		default:
			l.params = append(l.params, i)
		}
	}
	if l.samples = named; named == nil {
		l.samples = own
	}
	if builds == nil {
		builds = ownBuilds
	}
	switch {
	case l.samples == nil:
		return l, fmt.Errorf("no column is left to hold samples; the columns are %s; name the samples with --value COLUMN", listNames(names))
	case len(builds) > 1:
		return l, fmt.Errorf("both %q and %q hold build times; leave one out with --ignore-column",
			names[builds[0].index], names[builds[1].index])
	case len(builds) == 1:
		l.build = &builds[0]
	}
	return l, l.checkParams(names)
}

func (c Columns) sampleUnit(name string) unit {
	if ownSample.MatchString(name) {
		return second
	}
	if u, given := parseUnit(c.Unit); given {
		return u
	}
	return headerUnit(name)
}

// checkParams refuses a parameter that is named like a measurement, such as
// "Run2" when only "Run1" was given. A model would learn the answer from it.
func (l layout) checkParams(names []string) error {
	stem := func(name string) string { return digits.ReplaceAllString(strings.ToLower(name), "#") }
	sampleStems := map[string]bool{}
	for _, sample := range l.samples {
		sampleStems[stem(names[sample.index])] = true
	}
	for _, i := range l.params {
		if sampleStems[stem(names[i])] || nearlyOwn.MatchString(names[i]) {
			return fmt.Errorf("column %q is named like a measurement; give it to --value, --build-column or --ignore-column, or if it is a parameter name it %q", names[i], ParamPrefix+names[i])
		}
		if logbook.MatchString(names[i]) {
			return errStray(names[i], "is named like a result or a note")
		}
	}
	return nil
}
