package compiler

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"hone/events"
	"hone/runner/process"
	"hone/runner/shell"
	"hone/runner/workspace"
)

// A job is the build of one trial.
type job struct {
	trial int
	// assignments holds what the build receives for each input.
	assignments [][]string
	timeout     float64
	// baseline is the baseline's identity, or empty when this is the baseline.
	baseline string
}

// An outcome is the result of running the build command once.
type outcome struct {
	product
	failure string
	cached  bool
}

func (c *Compiler) build(ctx context.Context, j job) (*events.Built, error) {
	var err error
	built := &events.Built{Trial: j.trial, Status: events.OK, Cached: true}
	done := map[string]outcome{}
	var identities []string
	for _, assignments := range j.assignments {
		received := workspace.Hash(assignments...)
		result, found := done[received]
		if !found {
			if result, err = c.reuseOrRun(ctx, j, assignments); err != nil {
				return nil, err
			}
			done[received] = result
			built.Seconds += result.Seconds
			built.Cached = built.Cached && result.cached
		}
		if result.failure != "" {
			built.Status, built.Detail, built.Artifacts = events.BuildFailed, result.failure, nil
			return built, nil
		}
		built.Artifacts, identities = append(built.Artifacts, result.Tree), append(identities, result.Identity)
	}
	built.Identity = workspace.Hash(identities...)[:32]
	if j.baseline == "" {
		c.baseline.Store(&built.Identity)
		for received, result := range done {
			err = errors.Join(err, c.cache.put(c.cacheKey(built.Identity, received), result.product))
		}
	}
	return built, err
}

// cacheKey includes the baseline, which is always built afresh. A change that
// nothing else shows, such as to a header outside the project, changes it too.
func (c *Compiler) cacheKey(baseline, received string) string {
	return workspace.Hash(c.key, baseline, received)
}

func (c *Compiler) reuseOrRun(ctx context.Context, j job, assignments []string) (outcome, error) {
	if j.baseline == "" {
		return c.run(ctx, assignments, j.timeout)
	}
	key := c.cacheKey(j.baseline, workspace.Hash(assignments...))
	cached := true
	shared, err, _ := c.flights.Do(key, func() (any, error) {
		if earlier, found := c.cache.get(key); found {
			return outcome{product: earlier}, nil
		}
		result, err := c.run(ctx, assignments, j.timeout)
		if cached = false; err == nil && result.failure == "" {
			err = c.cache.put(key, result.product)
		}
		return result, err
	})
	result := shared.(outcome)
	result.cached = cached // only the caller that built it paid
	return result, err
}

func (c *Compiler) run(ctx context.Context, assignments []string, timeout float64) (outcome, error) {
	place := <-c.benches
	defer func() { c.benches <- place }()
	release, err := c.lock.Shared(ctx)
	if err != nil {
		return outcome{}, err
	}
	defer release()
	if err := errors.Join(place.launcher.Start(), place.folder.Use(c.sources)); err != nil {
		return outcome{}, err
	}
	dir := place.folder.Dir
	env := shell.Environment(buildEnvironment(), dir, assignments)
	ran, err := place.launcher.Run(ctx, process.Command{
		Args: c.script.Args(env), Env: env, Dir: dir, Stdout: place.log, Stderr: place.log,
		Limit: time.Duration(timeout * float64(time.Second)),
	})
	if err != nil {
		return outcome{}, err
	}
	if err := workspace.CheckRoom(dir); err != nil {
		return outcome{}, err
	}
	var result outcome
	if ran.Failure == "" {
		result.product, ran.Failure, err = c.collect(dir)
	}
	if result.Seconds = ran.Wall.Seconds(); ran.Failure != "" {
		result.failure = process.Describe(ran.Failure, place.log)
	}
	// An artifact that refers to this folder must fail, not load another build's files.
	return result, errors.Join(err, place.folder.Reset(c.sources))
}

// collect stores a build's outputs, or says which is missing.
func (c *Compiler) collect(dir string) (made product, failure string, err error) {
	for _, output := range c.outputs {
		if _, err := os.Stat(filepath.Join(dir, output)); err != nil {
			return made, fmt.Sprintf("the build did not write %s; make outputs name what it writes", output), nil
		}
	}
	tree, err := c.store.Capture(dir, c.outputs, nil)
	if errors.Is(err, workspace.ErrTooLarge) {
		return made, "its outputs are too large: " + err.Error(), nil
	} else if err != nil {
		return made, "", err
	}
	if made.Tree, err = c.store.PutTree(tree); err == nil {
		made.Identity, err = identity(dir, tree, c.sized)
	}
	return made, "", err
}
