// Package flags makes search spaces of the flags of the installed compilers.
//
// A catalogue says which flags are safe and how likely each is to help. The
// compiler says which of them it has, and what they are set to already. The
// same compiler on the same kind of host always gives the same space.
package flags

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"hone/events/honefile"
	"hone/events/space"
)

// discoveryLimit ends the wait for a compiler that hangs.
const discoveryLimit = 2 * time.Minute

// An offer is one or more flags, with the chance that they make a typical
// compute-bound program measurably faster.
type offer struct {
	text    string
	promise float64
}

// A member is a set of offers of which a configuration takes at most one.
type member []offer

// Presets returns the presets of a project folder, against which a relative
// path to a compiler is resolved.
func Presets(dir string) honefile.Presets {
	return func(request honefile.PresetRequest) ([]space.Param, error) {
		ctx, cancel := context.WithTimeout(context.Background(), discoveryLimit)
		defer cancel()
		return expand(ctx, dir, request)
	}
}

func expand(ctx context.Context, dir string, request honefile.PresetRequest) ([]space.Param, error) {
	level, fixed := splitLevel(request.Base)
	levels, members, err := discover(ctx, dir, request, append([]string{level}, fixed...))
	if err != nil {
		return nil, err
	}
	params := []space.Param{levels.param(level)}
	if text := strings.Join(fixed, " "); text != "" {
		params = append(params, member{}.param(text))
	}
	for _, m := range members {
		params = append(params, m.param(""))
	}
	return params, nil
}

// discover returns the alternatives to the level base[0], and the other members.
func discover(ctx context.Context, dir string, request honefile.PresetRequest, base []string) (member, []member, error) {
	if request.Name == ogilvieName {
		members, err := narrow(ogilvie, request, base)
		return splitLevels(members, err)
	}
	compiler, err := Identify(ctx, dir, request.Name)
	if err != nil {
		return nil, nil, err
	}
	trial, err := newProbe(ctx, compiler, base)
	if err != nil {
		return nil, nil, err
	}
	defer trial.close()
	catalogue := gccMembers
	if compiler.Clang {
		catalogue = clangMembers
	}
	members, err := catalogue(ctx, compiler, base, request.Unsafe)
	if err == nil {
		members, err = narrow(members, request, base)
	}
	if err == nil {
		members, err = trial.accepted(ctx, members)
	}
	return splitLevels(members, err)
}

// splitLevels takes the levels, if any are left, from the head of members.
func splitLevels(members []member, err error) (member, []member, error) {
	if len(members) > 0 && isLevel(members[0][0].text) {
		return members[0], members[1:], err
	}
	return nil, members, err
}

func isLevel(word string) bool { return strings.HasPrefix(word, "-O") }

// splitLevel returns the level that base sets, and its other words.
func splitLevel(base string) (level string, rest []string) {
	level = "-O3"
	for word := range strings.FieldsSeq(base) {
		if isLevel(word) {
			level = word
		} else {
			rest = append(rest, word)
		}
	}
	return level, rest
}

// narrow drops the offers that the request rules out. A flag that the base
// sets stays as it is, except for the level.
func narrow(members []member, request honefile.PresetRequest, base []string) ([]member, error) {
	for _, pattern := range request.Exclude {
		if len(keep(members, func(o offer) bool { return o.matches(pattern) })) == 0 {
			return nil, fmt.Errorf("exclude lists %q, which matches none of its flags; check its spelling", pattern)
		}
	}
	settled := settingsOf(strings.Join(base[1:], " "))
	return keep(members, func(o offer) bool {
		overrides := slices.ContainsFunc(settingsOf(o.text), func(s setting) bool {
			return slices.ContainsFunc(settled, func(other setting) bool { return other.key == s.key })
		})
		ties := request.Portable && len(DependsOnCPU(o.text)) > 0
		return o.text != base[0] && !overrides && !ties && !slices.ContainsFunc(request.Exclude, o.matches)
	}), nil
}

// matches reports whether one of the offer's flags is the one that pattern
// names, in either direction. A pattern without a value covers every value.
func (o offer) matches(pattern string) bool {
	for _, wanted := range settingsOf(pattern) {
		for _, s := range settingsOf(o.text) {
			named, _ := path.Match(wanted.key, s.key) // a bad pattern matches nothing, and is refused for that
			if named && (wanted.isSwitch() || wanted.value == s.value) {
				return true
			}
		}
	}
	return false
}

// keep returns the wanted offers of members, without the members that have none.
func keep(members []member, wanted func(offer) bool) []member {
	var kept []member
	for _, m := range members {
		if m = slices.DeleteFunc(slices.Clone(m), func(o offer) bool { return !wanted(o) }); len(m) > 0 {
			kept = append(kept, m)
		}
	}
	return kept
}

// param returns the member as a parameter whose default is the given text.
func (m member) param(baseline string) space.Param {
	p := space.Param{Name: baseline, Kind: space.Text, Values: space.Indexes(len(m) + 1), Labels: []string{baseline}, Promise: []float64{0}}
	for _, o := range m {
		p.Labels, p.Promise = append(p.Labels, o.text), append(p.Promise, o.promise)
	}
	if baseline == "" {
		p.Name = m[0].text
	}
	return p
}
