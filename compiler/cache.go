package compiler

import (
	"encoding/json"
	"os"
	"path/filepath"

	"hone/runner/workspace"
)

// A product is a successful build.
type product struct {
	// Tree is the hash of the list of its files.
	Tree     string
	Identity string
	Seconds  float64
}

// A cache finds products by the hash of all that went into them. It outlives
// runs. An entry that a crash left incomplete is a miss.
type cache struct {
	dir   string
	store workspace.Store
}

func (c cache) get(key string) (product, bool) {
	var p product
	entry, err := os.ReadFile(filepath.Join(c.dir, key))
	found := err == nil && json.Unmarshal(entry, &p) == nil && c.store.HasTree(p.Tree)
	return p, found
}

func (c cache) put(key string, p product) error {
	entry, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.dir, key), entry, 0o600)
}
