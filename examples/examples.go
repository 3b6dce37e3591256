// Package examples holds the experiments that `hone init` writes.
package examples

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing/fstest"
)

// files has a folder for each of Names, one for Starter, and one of common headers.
//
//go:embed */hone.toml */*.c common/*.h suite/*.h */*.sh loops/*/hone.toml loops/*/*.c
var files embed.FS

// Starter is the folder of the experiment that a user fills in.
const Starter = "starter"

// Names lists the examples that run as they are.
var Names = slices.Concat([]string{"matmul", "sort"}, choices, []string{"suite"}, loops())

// choices lists the examples that choose a device.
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
	paths, err := fs.Glob(files, name+"/*")
	// In the checkout these are links, which cannot be embedded.
	if slices.Contains(choices, name) {
		paths = append(paths, "common/variants.h", "common/opencl.h")
	} else if path.Dir(name) == "loops" {
		paths = append(paths, "common/kernel.h")
	}
	flat := fstest.MapFS{}
	for _, file := range paths {
		data, readErr := files.ReadFile(file)
		flat[path.Base(file)], err = &fstest.MapFile{Data: data}, errors.Join(err, readErr)
	}
	return flat, err
}
