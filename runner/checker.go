package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"hone/events"
	"hone/runner/output"
	"hone/runner/process"
	"hone/runner/shell"
	"hone/runner/workspace"
)

// checkLimit ends a check command that hangs.
const checkLimit = 10 * time.Minute

const checkAdvice = `name the lines to leave out with ignore = [...], the result files with files = [...], ` +
	`or a command that checks the answer with check = "...", under [run]; check = "none" accepts any answer`

// A checker keeps a wrong answer from counting.
type checker struct {
	*sampler
	command *shell.Script
	rules   output.Rules
	// names and paths list the outputs that are compared.
	names, paths []string
	answers      map[workload]*answer
	// first is the answer whose varying parts the others inherit.
	first *answer
	// learned holds the baseline's runs that the answers come from.
	learned map[string]bool
}

// A workload is an input by its number, or in a study by its values.
type workload struct {
	input  int
	values string
}

func workloadOf(ledger *events.Ledger, sample *events.Sample) workload {
	return workload{sample.Input, ledger.Trials[sample.Trial].Workload}
}

// A reference is the hashes of the outputs of one of the baseline's runs.
type reference struct {
	workload workload
	hashes   []string
}

// An answer is what the baseline gives on one workload.
type answer struct {
	references []*output.Reference
	hashes     []string
}

func newChecker(s *sampler) (*checker, error) {
	settings := s.experiment.Run.Check
	c := &checker{
		sampler: s, answers: map[workload]*answer{}, learned: map[string]bool{},
		rules: output.Rules{Metric: s.metric, Relative: settings.Relative, Absolute: settings.Absolute},
		names: append([]string{"standard output", "standard error"}, settings.Files...),
		paths: []string{s.stdout, s.stderr},
	}
	for _, file := range settings.Files {
		c.paths = append(c.paths, filepath.Join(s.folder.Dir, file))
	}
	for _, pattern := range settings.Ignore {
		ignore, err := regexp.Compile(pattern)
		if err != nil {
			return nil, err
		}
		c.rules.Ignore = append(c.rules.Ignore, ignore)
	}
	var err error
	if settings.Command != "" {
		c.command, err = shell.Parse(settings.Command)
	}
	return c, err
}

// catchUp learns from the baseline's runs that another process took.
func (c *checker) catchUp(references []reference) error {
	for _, r := range references {
		if err := c.learn(r.workload, r.hashes); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) learn(input workload, hashes []string) error {
	key := fmt.Sprint(input, hashes)
	if c.learned[key] {
		return nil
	}
	known := c.answers[input]
	if known == nil {
		known = &answer{hashes: hashes}
		for i, hash := range hashes {
			known.references = append(known.references, output.NewReference(c.names[i], c.store.Path(hash), &c.rules))
		}
		c.answers[input] = known
		if err := c.inherit(known); err != nil {
			return err
		}
	}
	for i, hash := range hashes {
		if hash != known.hashes[i] {
			if err := known.references[i].Learn(c.store.Path(hash)); err != nil {
				return err
			}
		}
	}
	c.learned[key] = true
	return nil
}

// inherit spares a study from running the baseline several times on each workload.
func (c *checker) inherit(fresh *answer) (err error) {
	if c.first == nil || c.experiment.Study == nil {
		c.first = fresh
		return nil
	}
	for i, reference := range fresh.references {
		err = errors.Join(err, reference.Inherit(c.first.references[i]))
	}
	return err
}

// check changes the sample's status if the run that command made is wrong.
func (c *checker) check(ctx context.Context, slot slot, command process.Command) error {
	if c.command != nil {
		return c.runCommand(ctx, slot.sample, command)
	}
	if !c.experiment.Run.Check.Compare {
		return nil
	}
	sample := slot.sample
	for i, path := range c.paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			sample.Status, sample.Detail = events.WrongOutput, "the run did not write the file "+c.names[i]
			return nil
		}
	}
	var mismatch output.Mismatch
	known := c.answers[slot.workload]
	if known != nil {
		if err := c.compare(known); err != nil && !errors.As(err, &mismatch) {
			return err
		}
	}
	if !slot.baseline {
		if mismatch != "" {
			sample.Status, sample.Detail = events.WrongOutput, process.Describe(string(mismatch))
		}
		return nil
	}
	// The baseline is right by definition, so what differs in it varies.
	if known == nil || mismatch != "" {
		if err := c.adopt(slot); err != nil || sample.Status != events.OK {
			return err
		}
	}
	if slot.closesBaseline || known != nil && mismatch != "" && !sample.Warmup {
		return c.review(slot)
	}
	return nil
}

func (c *checker) compare(known *answer) error {
	for i, path := range c.paths {
		if err := known.references[i].Check(path); err != nil {
			return err
		}
	}
	return nil
}

// adopt stores a baseline run's outputs and learns from them.
func (c *checker) adopt(slot slot) error {
	sample := slot.sample
	var hashes []string
	for _, path := range c.paths {
		hash, err := c.store.PutFile(path)
		if err != nil {
			return err
		}
		hashes = append(hashes, hash)
	}
	err := c.learn(slot.workload, hashes)
	if mismatch := output.Mismatch(""); errors.As(err, &mismatch) {
		sample.Status = events.Unchecked
		sample.Detail = process.Describe("its output differs too much between its own runs to be compared (" + string(mismatch) + "); " + checkAdvice)
		return nil
	}
	sample.Outputs = hashes
	return err
}

// review names what is left out, and refuses an answer of which nothing remains.
func (c *checker) review(slot slot) error {
	sample := slot.sample
	var leftOut []string
	hasAnswer := false
	for _, reference := range c.answers[slot.workload].references {
		names, err := reference.LeftOut()
		if err != nil {
			return err
		}
		leftOut = append(leftOut, names...)
		if !hasAnswer {
			if hasAnswer, err = reference.HasAnswer(); err != nil {
				return err
			}
		}
	}
	if !hasAnswer {
		sample.Status = events.Unchecked
		leftOut = slices.Insert(leftOut, 0, "it prints nothing that shows whether its answer is right; print a result, or "+checkAdvice)
	}
	sample.Detail = process.Describe(strings.Join(leftOut, "\n"))
	return nil
}

// runCommand runs the user's check where the program ran, and tells it where
// the program's output is.
func (c *checker) runCommand(ctx context.Context, sample *events.Sample, run process.Command) error {
	env := shell.Environment(run.Env, run.Dir, []string{"HONE_STDOUT=" + c.stdout, "HONE_STDERR=" + c.stderr})
	log := c.stdout + ".check"
	result, err := c.launcher.Run(ctx, process.Command{Args: c.command.Args(env), Env: env, Dir: run.Dir, Stdout: log, Stderr: log, Limit: checkLimit})
	if err == nil && result.Failure != "" {
		sample.Status, sample.Detail = events.WrongOutput, process.Describe("the check command failed: "+result.Failure, log)
		return workspace.CheckRoom(run.Dir)
	}
	return err
}
