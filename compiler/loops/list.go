package loops

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"hone/compiler/loops/fortran"
)

// Compilers holds the commands that read each language, with their options.
type Compilers struct{ C, Fortran []string }

func (c Compilers) of(name string) []string {
	if fortran.IsSource(name) {
		return c.Fortran
	}
	return c.C
}

// A reading is the work on one file.
type reading struct {
	file  *File
	fault error
	// modules is the folder for those that it defines, and uses names those that it needs.
	modules string
	uses    []string
	begun   bool
	// done is made once the files that it needs have begun.
	done chan struct{}
}

// A batch reads files side by side, each after those whose modules it uses.
type batch struct {
	compilers Compilers
	definers  map[string][]*reading
	places    chan struct{}
}

// ReadAll returns the files in the order given, with nil for each that has an
// error. Where several define a module, as a program's alternative versions do, a
// file that uses it gets the first with which it compiles.
func ReadAll(ctx context.Context, names []string, compilers Compilers) ([]*File, error) {
	scratch, err := os.MkdirTemp("", "hone-modules-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	b := batch{compilers, map[string][]*reading{}, make(chan struct{}, runtime.NumCPU())}
	readings := make([]*reading, len(names))
	for i, name := range names {
		r := &reading{modules: filepath.Join(scratch, strconv.Itoa(i))}
		if r.file, r.fault = load(name); r.fault == nil && fortran.IsSource(name) {
			var defined []string
			defined, r.uses = fortran.Modules(name, r.file.Text, compilers.Fortran)
			for _, module := range defined {
				b.definers[module] = append(b.definers[module], r)
			}
			r.uses = slices.DeleteFunc(r.uses, func(module string) bool { return slices.Contains(defined, module) })
			r.fault = os.Mkdir(r.modules, 0o700)
		}
		readings[i] = r
	}
	for _, r := range readings {
		b.begin(ctx, r)
	}
	files, faults := make([]*File, len(names)), make([]error, len(names))
	for i, r := range readings {
		if <-r.done; r.fault == nil {
			files[i] = r.file
		}
		faults[i] = r.fault
	}
	return files, errors.Join(faults...)
}

func (b *batch) begin(ctx context.Context, r *reading) {
	if r.begun {
		return
	}
	r.begun = true
	// needs holds the definers of each module. One that closes a cycle is left out, so none can hang.
	var needs [][]*reading
	for _, module := range slices.Compact(slices.Sorted(slices.Values(r.uses))) {
		for _, definer := range b.definers[module] {
			b.begin(ctx, definer)
		}
		if ready := slices.DeleteFunc(slices.Clone(b.definers[module]), func(d *reading) bool { return d.done == nil }); len(ready) > 0 {
			needs = append(needs, ready)
		}
	}
	r.done = make(chan struct{})
	go func() {
		defer close(r.done)
		for _, definer := range slices.Concat(needs...) {
			<-definer.done
		}
		b.places <- struct{}{}
		defer func() { <-b.places }()
		if r.fault == nil {
			r.fault = b.read(ctx, r, needs)
		}
	}()
}

// read tries each module's first definer, then each one's second, and so on.
func (b *batch) read(ctx context.Context, r *reading, needs [][]*reading) (first error) {
	for attempt := 0; attempt == 0 || slices.ContainsFunc(needs, func(definers []*reading) bool { return attempt < len(definers) }); attempt++ {
		compiler := b.compilers.of(r.file.Name)
		for _, definers := range needs {
			compiler = slices.Concat(compiler, []string{"-I" + definers[min(attempt, len(definers)-1)].modules})
		}
		r.file.Sites = nil
		if err := r.file.find(ctx, compiler, r.modules); err == nil {
			return nil
		} else if first == nil {
			first = err
		}
	}
	return first
}
