package compiler

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/singleflight"

	"hone/events"
	"hone/runner/hostlock"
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
	// baseline is nil for the baseline itself.
	baseline *events.Built
}

// A recipe is what all builds of a run share.
type recipe struct {
	script  *shell.Script
	outputs []string
	sources workspace.Tree
	// sized is set when the artifact's size is the objective.
	sized bool
	key   string
}

func newRecipe(started *events.Started, store workspace.Store) (*recipe, error) {
	step := started.Experiment.Build
	script, err := shell.Parse(step.Command)
	if err != nil {
		return nil, err
	}
	sources, err := store.Tree(started.Sources)
	sized := started.Experiment.Run.Objective == events.ArtifactSize
	key := workspace.Hash(slices.Concat([]string{started.Sources, started.Toolchain, started.HostKind, step.Command, strconv.FormatBool(sized)}, step.Outputs, lastingEnvironment())...)
	return &recipe{script, step.Outputs, sources, sized, key}, err
}

// A bench is a place where one build at a time runs.
type bench struct {
	folder   *workspace.Copy
	log      string
	launcher process.Launcher
}

type builder struct {
	store   workspace.Store
	cache   cache
	lock    hostlock.Lock
	recipe  func() (*recipe, error)
	benches chan *bench
	flights singleflight.Group
}

func newBuilder(store workspace.Store, cacheDir, workDir string, jobs int, lock hostlock.Lock) (*builder, error) {
	b := &builder{store: store, cache: cache{cacheDir, store}, lock: lock, benches: make(chan *bench, jobs)}
	for i := range jobs {
		// The names are equally long, so that paths in outputs are too.
		dir := filepath.Join(workDir, fmt.Sprintf("build%03d", i))
		b.benches <- &bench{folder: workspace.NewCopy(store, dir), log: dir + ".log"}
	}
	return b, os.MkdirAll(cacheDir, 0o700)
}

func (b *builder) close() {
	for range len(b.benches) {
		(<-b.benches).launcher.Close()
	}
}

// An outcome is the result of running the build command once.
type outcome struct {
	product
	failure string
	cached  bool
}

func (b *builder) build(ctx context.Context, j job) (*events.Built, error) {
	r, err := b.recipe()
	if err != nil {
		return nil, err
	}
	built := &events.Built{Trial: j.trial, Status: events.OK, Cached: true}
	done := map[string]outcome{}
	var identities []string
	for _, assignments := range j.assignments {
		received := workspace.Hash(assignments...)
		result, found := done[received]
		if !found {
			if result, err = b.reuseOrRun(ctx, r, j, assignments); err != nil {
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
	if j.baseline == nil {
		for received, result := range done {
			err = errors.Join(err, b.cache.put(cacheKey(r, built, received), result.product))
		}
	}
	return built, err
}

// cacheKey includes the baseline, which is always built afresh. A change that
// nothing else shows, such as to a header outside the project, changes it too.
func cacheKey(r *recipe, baseline *events.Built, received string) string {
	return workspace.Hash(r.key, baseline.Identity, received)
}

func (b *builder) reuseOrRun(ctx context.Context, r *recipe, j job, assignments []string) (outcome, error) {
	if j.baseline == nil {
		return b.run(ctx, r, assignments, j.timeout)
	}
	key := cacheKey(r, j.baseline, workspace.Hash(assignments...))
	cached := true
	shared, err, _ := b.flights.Do(key, func() (any, error) {
		if earlier, found := b.cache.get(key); found {
			return outcome{product: earlier}, nil
		}
		result, err := b.run(ctx, r, assignments, j.timeout)
		if cached = false; err == nil && result.failure == "" {
			err = b.cache.put(key, result.product)
		}
		return result, err
	})
	result := shared.(outcome)
	result.cached = cached // only the caller that built it paid
	return result, err
}

func (b *builder) run(ctx context.Context, r *recipe, assignments []string, timeout float64) (outcome, error) {
	place := <-b.benches
	defer func() { b.benches <- place }()
	release, err := b.lock.Shared(ctx)
	if err != nil {
		return outcome{}, err
	}
	defer release()
	if err := errors.Join(place.launcher.Start(), place.folder.Reset(r.sources)); err != nil {
		return outcome{}, err
	}
	dir := place.folder.Dir
	env := shell.Environment(buildEnvironment(), dir, assignments)
	ran, err := place.launcher.Run(ctx, process.Command{
		Args: r.script.Args(env), Env: env, Dir: dir, Stdout: place.log, Stderr: place.log,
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
		result.product, ran.Failure, err = b.collect(dir, r)
	}
	if result.Seconds = ran.Wall.Seconds(); ran.Failure != "" {
		result.failure = process.Describe(ran.Failure, place.log)
	}
	// An artifact that refers to this folder must fail, not load another build's files.
	return result, errors.Join(err, place.folder.Reset(r.sources))
}

// collect stores a build's outputs, or says which is missing.
func (b *builder) collect(dir string, r *recipe) (made product, failure string, err error) {
	for _, output := range r.outputs {
		if _, err := os.Stat(filepath.Join(dir, output)); err != nil {
			return made, fmt.Sprintf("the build did not write %s; make outputs name what it writes", output), nil
		}
	}
	tree, err := b.store.Capture(dir, r.outputs, nil)
	if errors.Is(err, workspace.ErrTooLarge) {
		return made, "its outputs are too large: " + err.Error(), nil
	} else if err != nil {
		return made, "", err
	}
	if made.Tree, err = b.store.PutTree(tree); err == nil {
		made.Identity, err = identity(dir, tree, r.sized)
	}
	return made, "", err
}
