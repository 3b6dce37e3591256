package flags

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A listing is a compiler's account of its settings, by key.
type listing map[string]state

// A state is a setting's current value, and its range if it is a number.
type state struct {
	value    string
	min, max float64
}

var (
	// As in "  -fgcse  [enabled]" and "  --param=avg-loop-niter=<1,65536>  10".
	// Before version 10, gcc lists parameters in a form that is not read.
	gccLine = regexp.MustCompile(`(?m)^  ((?:--param=)?[\w.+-]+)(=(?:<(-?\d+),(\d+)>|\S*))?[ \t]*(.*)$`)
	// As in "  --unroll-count   = 0   (default: *no default*)".
	llvmLine = regexp.MustCompile(`(?m)^  -(-[\w.-]+)\s*= (\S*)`)
)

// listGCC returns the given classes of gcc's settings under flags.
func listGCC(ctx context.Context, compiler *Compiler, flags []string, classes ...string) (listing, error) {
	args := slices.Concat(flags, []string{"-Q"})
	for _, class := range classes {
		args = append(args, "--help="+class)
	}
	output, _, err := compiler.run(ctx, args...)
	settings := parseGCC(output)
	if err == nil && len(settings) == 0 {
		err = fmt.Errorf("it lists no flags for %s", strings.Join(args, " "))
	}
	return settings, err
}

func parseGCC(output string) listing {
	settings := listing{}
	for _, match := range gccLine.FindAllStringSubmatch(output, -1) {
		s := state{value: strings.TrimSpace(match[5]), max: math.MaxInt32}
		if match[3] != "" {
			s.min, _ = strconv.ParseFloat(match[3], 64) // the pattern matched digits
			s.max, _ = strconv.ParseFloat(match[4], 64)
		}
		// A flag such as -falign-loops is listed twice, and its switch comes first.
		if _, listed := settings[match[1]]; !listed {
			settings[match[1]] = s
		}
	}
	return settings
}

// listLLVM returns the options that clang passes on with -mllvm.
func listLLVM(ctx context.Context, compiler *Compiler, flags []string) (listing, error) {
	output, _, err := compiler.run(ctx, slices.Concat(flags, strings.Fields("-mllvm -print-all-options -S -o /dev/null -x"), []string{string(compiler.Language), "/dev/null"})...)
	settings := listing{}
	for _, match := range llvmLine.FindAllStringSubmatch(output, -1) {
		settings[llvmPrefix+match[1]] = state{value: match[2], max: math.MaxInt32}
	}
	return settings, err
}

// worthTrying reports whether an offer's last flag changes a setting, and the
// compiler has all the parameters and LLVM options that it names.
func (l listing) worthTrying(o offer) bool {
	settings := settingsOf(o.text)
	for _, s := range settings {
		if _, listed := l[s.key]; !listed && (strings.HasPrefix(s.key, paramPrefix) || strings.HasPrefix(s.key, llvmPrefix)) {
			return false
		}
	}
	last := settings[len(settings)-1]
	return l[last.key].value != last.value
}

// A dial is a numeric setting that is tried at multiples of its current value.
type dial struct {
	key     string
	promise float64
	factors []float64
}

// spread returns a member for each dial, with its values inside the setting's
// range. Each factor is taken to be half as promising as the one before.
func (l listing) spread(prefix string, dials []dial) []member {
	var members []member
	for _, d := range dials {
		s := l[prefix+d.key]
		current, err := strconv.ParseFloat(s.value, 64)
		if err != nil {
			continue // this version does not have it
		}
		var m member
		seen := []float64{current}
		for _, factor := range d.factors {
			if value := max(s.min, min(math.Round(current*factor), s.max)); !slices.Contains(seen, value) {
				seen = append(seen, value)
				m = append(m, offer{fmt.Sprintf("%s%s=%.0f", prefix, d.key, value), math.Ldexp(d.promise, -len(m))})
			}
		}
		members = append(members, m)
	}
	return members
}
