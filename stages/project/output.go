package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const ownOutputName = "own-output"

// ownOutput tracks the files of the project that hone's own output has been
// redirected to. A batch system makes a new one for each job, and if the last
// job's counted as a source, no run would ever resume.
type ownOutput struct {
	record  string
	paths   []string
	current []fs.FileInfo
}

func (p Project) ownOutput() *ownOutput {
	o := &ownOutput{record: p.State(ownOutputName), current: destinations(os.Stdout, os.Stderr)}
	if recorded, err := os.ReadFile(o.record); err == nil {
		o.paths = strings.Split(string(recorded), "\x00")
	}
	return o
}

func (o *ownOutput) includes(path string, info fs.FileInfo) bool {
	if slices.Contains(o.paths, path) {
		return true
	}
	current := among(o.current, info)
	if current {
		o.paths = append(o.paths, path)
	}
	return current
}

func (o *ownOutput) save() error {
	if len(o.paths) == 0 {
		return nil
	}
	return replaceFile(o.record, []byte(strings.Join(o.paths, "\x00")))
}

// ForgetOutput makes sources again of the files that hone's output went to.
func (p Project) ForgetOutput() error {
	return errors.Join(os.RemoveAll(p.State(ownOutputName)), os.RemoveAll(p.State(viewsName)))
}

// destinations returns the files that streams lead to: directly, or on Linux
// through the commands of a pipeline, such as tee.
func destinations(streams ...*os.File) []fs.FileInfo {
	var found []fs.FileInfo
	for _, stream := range streams {
		if info, err := stream.Stat(); err == nil {
			found = append(found, info)
		}
	}
	for i := 0; i < len(found); i++ {
		if found[i].Mode()&fs.ModeNamedPipe == 0 {
			continue
		}
		for _, written := range writtenByReaders(found[i]) {
			if !among(found, written) {
				found = append(found, written)
			}
		}
	}
	return found
}

// writtenByReaders returns what the processes that have pipe as their standard
// input have opened only to write.
func writtenByReaders(pipe fs.FileInfo) []fs.FileInfo {
	var written []fs.FileInfo
	processes, _ := os.ReadDir("/proc") // without it, a pipe leads nowhere
	for _, process := range processes {
		dir := filepath.Join("/proc", process.Name(), "fd")
		// Reading the link first spares a look at files on a server that may hang.
		if link, _ := os.Readlink(dir + "/0"); !strings.HasPrefix(link, "pipe:") {
			continue
		}
		if input, err := os.Stat(dir + "/0"); err != nil || !os.SameFile(input, pipe) {
			continue
		}
		descriptors, _ := os.ReadDir(dir) // it may have ended
		for _, descriptor := range descriptors {
			// The link's own mode says how the file was opened.
			if link, err := descriptor.Info(); err != nil || link.Mode()&0o600 != 0o200 {
				continue
			}
			if info, err := os.Stat(filepath.Join(dir, descriptor.Name())); err == nil {
				written = append(written, info)
			}
		}
	}
	return written
}

func among(files []fs.FileInfo, file fs.FileInfo) bool {
	return slices.ContainsFunc(files, func(other fs.FileInfo) bool { return os.SameFile(file, other) })
}
