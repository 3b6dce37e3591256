// Package examples holds the experiments that `hone init` writes.
package examples

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// Files has a folder for each of Names, and one for Starter.
//
//go:embed matmul/hone.toml matmul/matmul.c sort/hone.toml sort/sort.sh starter/hone.toml
var Files embed.FS

// Starter is the folder of the experiment that a user fills in.
const Starter = "starter"

// Names lists the examples that run as they are.
var Names = []string{"matmul", "sort"}

// Open returns the files of one of Names, or of Starter, in one flat folder.
func Open(name string) (fs.FS, error) {
	if name != Starter && !slices.Contains(Names, name) {
		return nil, fmt.Errorf("unknown example %q; use one of %s", name, strings.Join(Names, ", "))
	}
	return fs.Sub(Files, name)
}
