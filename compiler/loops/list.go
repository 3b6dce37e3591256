package loops

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"

	"hone/compiler/loops/fortran"
)

// Compilers holds the commands that read each language, with their options.
type Compilers struct{ C, Fortran []string }

// ReadAll reads files side by side, each after those whose modules it uses. It
// returns them in the order given, with nil for each that has an error.
func ReadAll(ctx context.Context, names []string, compilers Compilers) ([]*File, error) {
	modules, err := os.MkdirTemp("", "hone-modules-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(modules) }()
	files, faults := make([]*File, len(names)), make([]error, len(names))
	done, uses, definer := make([]chan struct{}, len(names)), make([][]string, len(names)), map[string]int{}
	for i, name := range names {
		if files[i], faults[i] = load(name); faults[i] == nil && fortran.IsSource(name) {
			var defined []string
			defined, uses[i] = fortran.Modules(name, files[i].Text, compilers.Fortran)
			for _, module := range defined {
				if _, doubled := definer[module]; !doubled {
					definer[module] = i
				}
			}
		}
	}
	places := make(chan struct{}, runtime.NumCPU())
	var begin func(i int)
	// A file waits only for those that were begun before it, so a cycle cannot hang.
	visited := make([]bool, len(names))
	begin = func(i int) {
		if visited[i] {
			return
		}
		visited[i] = true
		var needs []chan struct{}
		for _, module := range uses[i] {
			if other, known := definer[module]; known {
				if begin(other); done[other] != nil {
					needs = append(needs, done[other])
				}
			}
		}
		done[i] = make(chan struct{})
		go func(finished chan struct{}) {
			defer close(finished)
			for _, need := range needs {
				<-need
			}
			places <- struct{}{}
			defer func() { <-places }()
			if faults[i] == nil {
				faults[i] = files[i].find(ctx, compilers.of(names[i]), modules)
			}
		}(done[i])
	}
	for i := range names {
		begin(i)
	}
	for i := range names {
		if <-done[i]; faults[i] != nil {
			files[i] = nil
		}
	}
	return files, errors.Join(faults...)
}

func (c Compilers) of(name string) []string {
	if fortran.IsSource(name) {
		return slices.Clone(c.Fortran)
	}
	return slices.Clone(c.C)
}
