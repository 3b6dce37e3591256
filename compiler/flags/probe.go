package flags

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

// A probe builds an empty program, to see which flags a compiler takes.
type probe struct {
	compiler *Compiler
	base     []string
	dir      string
	source   string
	// warnings counts the lines that the base alone prints.
	warnings int
}

// newProbe fails if the compiler refuses the base flags.
func newProbe(ctx context.Context, compiler *Compiler, base []string) (*probe, error) {
	dir, err := os.MkdirTemp("", "hone-flags-")
	if err != nil {
		return nil, err
	}
	name, program := "empty.c", "int main(void) { return 0; }\n"
	switch compiler.Language {
	case CXX:
		name = "empty.cc"
	case Fortran:
		name, program = "empty.f90", "      end\n"
	}
	p := &probe{compiler: compiler, base: base, dir: dir, source: filepath.Join(dir, name)}
	written := os.WriteFile(p.source, []byte(program), 0o600)
	output, built, err := p.build(ctx, "base", nil)
	if err = errors.Join(written, err); err == nil && !built {
		complaint, _, _ := strings.Cut(output, "\n")
		err = fmt.Errorf("it cannot build an empty program with %s: %s", strings.Join(base, " "), complaint)
	}
	if p.warnings = strings.Count(output, "\n"); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *probe) close() { _ = os.RemoveAll(p.dir) } // it is in the temporary folder

// build links too, as -flto needs a linker that can do it.
func (p *probe) build(ctx context.Context, output string, offers []offer) (string, bool, error) {
	args := slices.Clone(p.base)
	for _, o := range offers {
		args = append(args, strings.Fields(o.text)...)
	}
	return p.compiler.run(ctx, append(args, p.source, "-o", filepath.Join(p.dir, output))...)
}

// accepted returns the offers that the compiler takes without a warning. Each
// batch holds one offer of each member, so is a configuration of the space.
func (p *probe) accepted(ctx context.Context, members []member) ([]member, error) {
	var batches [][]offer
	// Every compiler has the levels, and -Os would make it warn of other flags.
	for _, m := range keep(members, func(o offer) bool { return !isLevel(o.text) }) {
		for i, o := range m {
			if i == len(batches) {
				batches = append(batches, nil)
			}
			batches[i] = append(batches[i], o)
		}
	}
	refused := make([][]offer, len(batches))
	var group errgroup.Group
	for i, batch := range batches {
		group.Go(func() (err error) {
			refused[i], err = p.refused(ctx, strconv.Itoa(i), batch)
			return err
		})
	}
	err := group.Wait()
	all := slices.Concat(refused...)
	return keep(members, func(o offer) bool { return !slices.Contains(all, o) }), err
}

// refused finds by bisection the offers that fail or warn.
func (p *probe) refused(ctx context.Context, output string, batch []offer) ([]offer, error) {
	printed, built, err := p.build(ctx, output, batch)
	if err != nil || built && strings.Count(printed, "\n") <= p.warnings {
		return nil, err
	}
	if len(batch) == 1 {
		return batch, nil
	}
	first, err := p.refused(ctx, output, batch[:len(batch)/2])
	if err != nil {
		return nil, err
	}
	second, err := p.refused(ctx, output, batch[len(batch)/2:])
	return slices.Concat(first, second), err
}
