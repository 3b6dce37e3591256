// Package compiler turns configurations into artifacts: it runs the build
// command in private copies of the project, and remembers what it built.
package compiler

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"hone/compiler/loops/shim"
	"hone/events"
	"hone/runner/hostlock"
	"hone/runner/process"
	"hone/runner/shell"
	"hone/runner/workspace"
)

// A Compiler is the compiler stage of one run on one host.
type Compiler struct {
	Toolchain Toolchain

	store   workspace.Store
	cache   cache
	lock    hostlock.Lock
	benches chan *bench
	flights singleflight.Group

	script  *shell.Script
	outputs []string
	sources workspace.Tree
	// sized is set when the artifact's size is an objective.
	sized bool
	// key is the hash of all that the run's builds share.
	key string
	// baseline is the identity of the baseline as this host built it, if it did.
	baseline atomic.Pointer[string]
}

// A bench is a place where one build at a time runs.
type bench struct {
	folder   *workspace.Copy
	log      string
	launcher process.Launcher
}

// New returns a compiler that runs up to jobs builds at once. The run's sources
// must be in the site's store.
func New(started *events.Started, site workspace.Site, jobs int, lock hostlock.Lock) (*Compiler, error) {
	step := started.Experiment.Build
	if started.Experiment.Unrolling != nil {
		step.Command, step.Outputs = shim.Wrap(step.Command), append(slices.Clone(step.Outputs), events.LoopManifest)
	}
	c := &Compiler{
		store: site.Store, cache: cache{site.Builds, site.Store}, lock: lock, benches: make(chan *bench, jobs),
		outputs: step.Outputs, sized: started.Experiment.Run.Measures(events.ArtifactSize),
	}
	for i := range jobs {
		// The names are equally long, so that paths in outputs are too.
		dir := filepath.Join(site.Work, fmt.Sprintf("build%03d", i))
		c.benches <- &bench{folder: workspace.NewCopy(site.Store, dir), log: dir + ".log"}
	}
	var err error
	if c.Toolchain, err = Inspect(&started.Experiment); err != nil {
		return nil, err
	}
	c.key = workspace.Hash(slices.Concat([]string{started.Sources, c.Toolchain.Local, started.HostKind, step.Command, strconv.FormatBool(c.sized)}, step.Outputs, lastingEnvironment())...)
	if c.script, err = shell.Parse(step.Command); err != nil {
		return nil, err
	}
	if c.sources, err = site.Store.Tree(started.Sources); err != nil {
		return nil, err
	}
	return c, os.MkdirAll(site.Builds, 0o700)
}

// Close implements events.Worker.
func (c *Compiler) Close() {
	for range len(c.benches) {
		(<-c.benches).launcher.Close()
	}
}

// HasBaseline reports whether this compiler has built the baseline itself.
func (c *Compiler) HasBaseline() bool { return c.baseline.Load() != nil }

// Task implements events.Worker.
func (c *Compiler) Task(ledger *events.Ledger, assignment *events.Assignment) events.Task {
	request := assignment.Request
	j := job{trial: request.Trial, timeout: request.Timeout}
	for _, input := range ledger.Inputs {
		assignments := events.Assignments(ledger.Experiment.BuildVariables(request.Config, input))
		if ledger.Experiment.Unrolling != nil {
			assignments = append(assignments, loopPlan(&ledger.Experiment, request))
		}
		j.assignments = append(j.assignments, assignments)
	}
	if own := c.baseline.Load(); own != nil && request.Trial != 0 {
		j.baseline = *own
	} else if request.Trial != 0 {
		j.baseline = ledger.Baseline().Built.Identity
	}
	return func(ctx context.Context, report func(events.Body) error) error {
		built, err := c.build(ctx, j)
		if err == nil && len(request.Loops) > 0 {
			built.Code, err = c.loopCode(built.Artifacts, request.Loops)
		}
		if err != nil {
			return err
		}
		return report(built)
	}
}
