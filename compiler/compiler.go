// Package compiler turns configurations into artifacts: it runs the build
// command in private copies of the project, and remembers what it built.
package compiler

import (
	"context"
	"maps"
	"slices"
	"sync"

	"hone/events"
	"hone/runner/hostlock"
	"hone/runner/workspace"
)

// A Compiler is the compiler stage of one host.
type Compiler struct {
	ledger events.Ledger
	// waiting holds, by trial, the requests that no task has taken.
	waiting map[int]*events.Request

	builder *builder
}

// New returns a compiler that keeps files in store and its index of builds in
// cacheDir, and runs up to jobs builds at once below workDir.
func New(store workspace.Store, cacheDir, workDir string, jobs int, lock hostlock.Lock) (*Compiler, error) {
	b, err := newBuilder(store, cacheDir, workDir, jobs, lock)
	return &Compiler{waiting: map[int]*events.Request{}, builder: b}, err
}

// Close ends the compiler's launchers. No task may be running.
func (c *Compiler) Close() { c.builder.close() }

// Fold implements events.Worker.
func (c *Compiler) Fold(e events.Event) error {
	if err := c.ledger.Fold(e); err != nil {
		return err
	}
	switch body := e.Body.(type) {
	case *events.Started:
		c.builder.recipe = sync.OnceValues(func() (*recipe, error) { return newRecipe(body, c.builder.store) })
	case *events.Request:
		if c.ledger.Experiment.HasBuild() {
			c.waiting[body.Trial] = body
		}
	case *events.Built:
		delete(c.waiting, body.Trial)
	}
	return nil
}

// Next implements events.Worker.
func (c *Compiler) Next() events.Task {
	if len(c.waiting) == 0 {
		return nil
	}
	request := c.waiting[slices.Min(slices.Collect(maps.Keys(c.waiting)))]
	delete(c.waiting, request.Trial)
	j := job{trial: request.Trial, timeout: request.Timeout}
	for _, input := range c.ledger.Inputs {
		j.assignments = append(j.assignments, events.Assignments(c.ledger.Experiment.BuildVariables(request.Config, input)))
	}
	if baseline := c.ledger.Baseline(); baseline != nil {
		j.baseline = baseline.Built
	}
	return func(ctx context.Context, report func(events.Body) error) error {
		built, err := c.builder.build(ctx, j)
		if err != nil {
			return err
		}
		return report(built)
	}
}
