package flags

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// Promises of the passes that only the compiler's listing names.
const (
	promiseOfPassOn  = 0.03
	promiseOfPassOff = 0.004
)

// gccMembers returns the catalogue's members that would change a setting of
// this gcc, with the levels first.
func gccMembers(ctx context.Context, compiler *Compiler, base []string, unsafe bool) ([]member, error) {
	current, err := listGCC(ctx, compiler, base, "optimizers", "params", "target")
	if err != nil {
		return nil, err
	}
	members := slices.Concat(levels, machine(compiler, gccX86), gccChoices, current.spread(paramPrefix, gccDials))
	if compiler.Language == Fortran {
		members = append(members, gccFortran...)
	}
	if unsafe {
		members = append(members, gccUnsafe...)
		if compiler.Language == Fortran {
			members = append(members, gccUnsafeFortran...)
		}
	}
	members = keep(members, current.worthTrying)
	passes, err := levelPasses(ctx, compiler)
	for _, key := range passes {
		pass := offer{key, promiseOfPassOn}
		if current[key].value == on {
			pass = offer{"-fno-" + strings.TrimPrefix(key, "-f"), promiseOfPassOff}
		}
		if len(keep(members, func(o offer) bool { return o.text == pass.text })) == 0 {
			members = append(members, member{pass})
		}
	}
	return members, err
}

// levelPasses lists the switches that are off at -O0 and on at -O3. Neither
// level changes results, so these are safe both ways, even in a later gcc than
// the catalogue knows.
func levelPasses(ctx context.Context, compiler *Compiler) ([]string, error) {
	lowest, err := listGCC(ctx, compiler, []string{"-O0"}, "optimizers")
	if err != nil {
		return nil, err
	}
	highest, err := listGCC(ctx, compiler, []string{"-O3"}, "optimizers")
	return slices.DeleteFunc(slices.Sorted(maps.Keys(highest)), func(key string) bool {
		return !strings.HasPrefix(key, "-f") || lowest[key].value != off || highest[key].value != on || slices.Contains(notPasses, key)
	}), err
}

// notPasses follow the level, but set the language's rules, aid debugging or
// are internal to gcc.
var notPasses = strings.Fields(`-fstrict-aliasing -ffinite-loops -fvar-tracking -fvar-tracking-assignments
	-fomit-frame-pointer -funroll-completely-grow-size`)

var levels = []member{{{"-O3", 0.5}, {"-O2", 0.18}, {"-Os", 0.03}}}

// machine returns the members that depend on the processor's family.
func machine(compiler *Compiler, x86 []member) []member {
	if compiler.x86 {
		return x86
	}
	return []member{{{"-mcpu=native", 0.4}}}
}
