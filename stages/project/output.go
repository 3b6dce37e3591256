package project

import (
	"io/fs"
	"os"
	"slices"
	"strings"
)

const ownOutputName = "own-output"

// ownOutput tracks the files of the project that hone's own output has been
// redirected to. A batch system makes a new one for each job, and if the last
// job's counted as a source, no run would ever resume.
type ownOutput struct {
	record         string
	paths          []string
	stdout, stderr fs.FileInfo
}

func (p Project) ownOutput() *ownOutput {
	o := &ownOutput{record: p.State(ownOutputName)}
	o.stdout, _ = os.Stdout.Stat() // one that is closed matches no file
	o.stderr, _ = os.Stderr.Stat()
	if recorded, err := os.ReadFile(o.record); err == nil {
		o.paths = strings.Split(string(recorded), "\x00")
	}
	return o
}

func (o *ownOutput) includes(path string, info fs.FileInfo) bool {
	if slices.Contains(o.paths, path) {
		return true
	}
	current := os.SameFile(info, o.stdout) || os.SameFile(info, o.stderr)
	if current {
		o.paths = append(o.paths, path)
	}
	return current
}

func (o *ownOutput) save() error {
	if len(o.paths) == 0 {
		return nil
	}
	err := os.WriteFile(o.record+partialSuffix, []byte(strings.Join(o.paths, "\x00")), 0o644)
	if err != nil {
		return err
	}
	return os.Rename(o.record+partialSuffix, o.record)
}

// Tidy removes what only an unfinished run needs, once the run is sealed.
func (p Project) Tidy(run Run) error {
	if err := os.RemoveAll(p.State("streams", run.ID)); err != nil {
		return err
	}
	return os.RemoveAll(p.State(ownOutputName))
}
