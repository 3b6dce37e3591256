// Package examples holds the experiments that `hone init` writes.
package examples

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing/fstest"
)

// files has a folder for each of Names, one for Starter, and one of common headers.
//
//go:embed */hone.toml */*.c */*.h */*.sh loops/*/hone.toml loops/*/*.c
var files embed.FS

// Starter is the folder of the experiment that a user fills in.
const Starter = "starter"

// Names lists the examples that run as they are.
var Names = slices.Concat([]string{"matmul", "sort"}, choices, []string{"suite"}, loops())

// choices lists the examples that choose a device, and need the common headers.
var choices = []string{"heat", "product", "path", "srad"}

// loops lists the kernels whose loops are transformed, each as loops/NAME.
func loops() []string {
	names, _ := fs.Glob(files, "loops/*") // the pattern is valid
	return names
}

// Open returns the files of one of Names, or of Starter, in one flat folder.
func Open(name string) (fs.FS, error) {
	if name != Starter && !slices.Contains(Names, name) {
		return nil, fmt.Errorf("unknown example %q; use one of %s", name, strings.Join(Names, ", "))
	}
	folders := []string{name}
	if slices.Contains(choices, name) {
		folders = append(folders, "common")
	}
	flat := fstest.MapFS{}
	for _, folder := range folders {
		entries, err := files.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			data, err := files.ReadFile(path.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			flat[entry.Name()] = &fstest.MapFile{Data: data}
		}
	}
	return flat, nil
}
