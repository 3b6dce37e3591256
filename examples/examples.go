// Package examples holds the experiments that `hone init` writes.
package examples

import "embed"

// Files has a folder for each of Names, and one for Starter.
//
//go:embed matmul/hone.toml matmul/matmul.c sort/hone.toml sort/sort.sh starter/hone.toml
var Files embed.FS

// Starter is the folder of the experiment that a user fills in.
const Starter = "starter"

// Names lists the examples that run as they are.
var Names = []string{"matmul", "sort"}
