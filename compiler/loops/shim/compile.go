package shim

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"hone/compiler/csource"
	"hone/compiler/loops"
	"hone/compiler/loops/fortran"
	"hone/events"
	"hone/runner/process"
	"hone/runner/profile"
)

// A call is one run of a compiler.
type call struct {
	compiler string
	clang    bool
	args     []string
	parsed   arguments
	plan     Plan
	// root is the project's folder without links, and dir this call's scratch folder.
	root, dir string
	// first and last are options to add around the user's.
	first, last []string
	sites       []*loops.Site
}

// regionOptions make gcc 12 obey a directive in an OpenMP region, and unroll nothing else.
const regionOptions = "-funroll-loops --param=max-unroll-times=1"

// Compile stands in for a compiler within [Build]. If the compiler fails, the
// error is an *exec.ExitError.
func Compile(ctx context.Context, compiler string, args []string) error {
	scratch := os.Getenv(scratchVariable)
	if scratch == "" {
		return errors.New("this command is only for hone's own builds")
	}
	// A wrapper such as ccache looks for the real compiler on the PATH.
	if err := os.Setenv("PATH", strings.ReplaceAll(os.Getenv("PATH"), filepath.Join(scratch, "bin")+":", "")); err != nil {
		return err
	}
	c := &call{compiler: compiler, args: slices.Clone(args), parsed: parseArguments(args)}
	if !c.parsed.builds {
		command := exec.CommandContext(ctx, compiler, args...)
		command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
		return command.Run()
	}
	if err := c.prepare(scratch); err != nil {
		return err
	}
	for _, at := range c.parsed.sources {
		if err := c.edit(ctx, at); err != nil {
			return err
		}
	}
	if c.plan.Count && c.parsed.links {
		if err := c.addCounters(ctx); err != nil {
			return err
		}
	}
	return c.run(ctx)
}

func (c *call) prepare(scratch string) (err error) {
	if c.root, err = filepath.EvalSymlinks(os.Getenv(rootVariable)); err != nil {
		return err
	}
	if c.dir, err = os.MkdirTemp(scratch, "call"); err != nil {
		return err
	}
	target, _ := filepath.EvalSymlinks(c.compiler) // running it will report any fault
	c.clang = strings.Contains(filepath.Base(c.compiler)+filepath.Base(target), "clang")
	c.last = []string{"-g", "-fdebug-prefix-map=" + c.root + "=" + profile.Root, "-fdebug-prefix-map=" + os.Getenv(rootVariable) + "=" + profile.Root}
	if c.clang {
		c.last = append(c.last, "-Rpass=loop-(unroll|vectorize|idiom)", "-fno-caret-diagnostics", "-Qunused-arguments")
	} else {
		c.last = append(c.last, "-fopt-info-loop-optimized")
	}
	return json.Unmarshal([]byte(cmp.Or(os.Getenv(PlanVariable), "{}")), &c.plan)
}

// relative names a file from the project's folder, or returns "" if it lies outside.
func (c *call) relative(name string) string {
	path, _ := filepath.Abs(name) // the build could not run without a current folder
	dir, _ := filepath.EvalSymlinks(filepath.Dir(path))
	if inside, err := filepath.Rel(c.root, filepath.Join(dir, filepath.Base(path))); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return ""
}

// edit finds the loops of one source, and puts a copy in its place if the plan names any.
func (c *call) edit(ctx context.Context, at int) error {
	name := c.args[at]
	if c.relative(name) == "" || strings.Contains(filepath.Base(c.compiler), "++") {
		return nil
	}
	file, err := loops.Read(ctx, name, append([]string{c.compiler}, c.parsed.options...), c.dir)
	if errors.As(err, new(*csource.Error)) || errors.Is(err, os.ErrNotExist) {
		fmt.Fprintln(os.Stderr, "hone: leaving out the loops of", err) // the compiler has the last word
		return nil
	} else if err != nil {
		return err
	}
	chosen := c.choose(file)
	if len(chosen) == 0 {
		return nil
	}
	text := file.Unrolled(chosen)
	if c.plan.Count {
		text = file.Counted(chosen)
		for i, arg := range c.args {
			if strings.HasPrefix(arg, "-std=f") {
				c.args[i] = "-std=gnu"
			}
		}
	}
	search := "-iquote"
	if fortran.IsSource(name) {
		search = "-I"
	}
	// The name stays, as the object's follows from it.
	c.args[at], c.first = filepath.Join(c.dir, fmt.Sprint(at), filepath.Base(name)), append(c.first, search+filepath.Dir(name), "-w")
	return errors.Join(os.MkdirAll(filepath.Dir(c.args[at]), 0o700), os.WriteFile(c.args[at], []byte(text), 0o600))
}

// choose returns the factor of each loop in the plan, or if it counts, its position.
func (c *call) choose(file *loops.File) map[*loops.Site]int {
	chosen := map[*loops.Site]int{}
	for _, group := range file.Groups() {
		site := group[0]
		if site.File = c.relative(site.File); site.File == "" {
			continue
		}
		c.sites = append(c.sites, site)
		switch at := slices.IndexFunc(c.plan.Loops, func(d events.Directive) bool { return d.Loop == site.Name() }); {
		case at < 0:
		case c.plan.Count:
			chosen[site] = at
		case site.NoDirective == "":
			for _, member := range group {
				chosen[member] = c.plan.Loops[at].Factor
			}
			if site.OpenMP && c.ignoresRegions() {
				site.Code.Options = regionOptions
				c.last = append(c.last, strings.Fields(regionOptions)...)
			}
		}
	}
	return chosen
}

func (c *call) ignoresRegions() bool {
	return !c.clang && slices.Contains(c.args, "-fopenmp") && !slices.Contains(c.args, "-funroll-loops") && !slices.Contains(c.args, "-funroll-all-loops")
}

//go:embed count.c.txt
var counters string

func (c *call) addCounters(ctx context.Context) error {
	object := filepath.Join(c.dir, "count.o")
	answer, err := process.Ask(ctx, counters, c.compiler, "-O2", "-fPIC", "-c", "-x", "c", "-", "-o", object,
		fmt.Sprint("-DLOOPS=", len(c.plan.Loops)), fmt.Sprint("-DSTRIPES=", profile.TallyStripes), "-DVARIABLE="+csource.Quote(profile.TallyVariable))
	if c.last = append(c.last, object); err == nil && !answer.OK {
		err = errors.New("compile the loops' counters: " + answer.Stderr)
	}
	return err
}

func (c *call) run(ctx context.Context) error {
	stripped := func(arg string) bool { return arg == "-s" || arg == "-Wl,-s" || arg == "-Wl,--strip-all" }
	command := exec.CommandContext(ctx, c.compiler, slices.Concat(c.first, slices.DeleteFunc(c.args, stripped), c.last)...)
	var messages bytes.Buffer
	command.Stdout, command.Stderr, command.Env = os.Stdout, &messages, append(os.Environ(), "LC_ALL=C")
	err := command.Run()
	list := make([]events.Loop, len(c.sites))
	for i, site := range c.sites {
		list[i] = site.Loop
	}
	fmt.Fprint(os.Stderr, readReports(messages.String(), list, c.relative))
	if err != nil {
		return err
	}
	return writeList(c.dir, list)
}
