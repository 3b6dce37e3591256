package workspace

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func sh(t *testing.T, dir, script string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", script, err, output)
	}
	return string(output)
}

func capture(t *testing.T, script string) (Store, Tree) {
	t.Helper()
	dir := t.TempDir()
	sh(t, dir, "mkdir project; cd project; "+script)
	store, err := OpenStore(filepath.Join(dir, "store"))
	if err != nil {
		t.Fatal(err)
	}
	tree, err := store.Capture(filepath.Join(dir, "project"), []string{"."}, nil)
	hash, putErr := store.PutTree(tree)
	tree, readErr := store.Tree(hash)
	if err := errors.Join(err, putErr, readErr); err != nil {
		t.Fatal(err)
	}
	return store, tree
}

func TestResetUndoesAnything(t *testing.T) {
	store, tree := capture(t, `mkdir -p src/deep; echo a > src/a.c; echo b > "src/deep/$(printf 'b\377 é')"; echo 'echo ran' > go.sh; chmod +x go.sh
		ln -s src/a.c inside; echo far > ../far; ln -s ../far outside; mkfifo pipe`)
	private := NewCopy(store, filepath.Join(t.TempDir(), "copy"))
	for range 2 {
		if err := private.Reset(tree); err != nil {
			t.Fatal(err)
		}
		if got := sh(t, private.Dir, "ls . src | tr '\n' ' '; cat inside outside src/deep/*; ./go.sh"); got != ".: go.sh inside outside src  src: a.c deep a\nfar\nb\nran\n" {
			t.Errorf("the copy holds %q", got)
		}
		sh(t, private.Dir, "echo z > src/a.c; rm -r src/deep inside; ln -s / src/deep; chmod -x go.sh; mkdir -p new/x; chmod 500 new")
	}
}

func TestATreeCannotWriteOutsideItsFolder(t *testing.T) {
	store, tree := capture(t, "echo a > a")
	outside := t.TempDir()
	for _, hostile := range []Tree{
		{{Path: Name("../escaped"), Hash: tree[0].Hash}},
		{{Path: Name(outside + "/escaped"), Hash: tree[0].Hash}},
		{{Path: Name("link"), Link: Name(outside)}, {Path: Name("link/escaped"), Hash: tree[0].Hash}},
	} {
		err := NewCopy(store, filepath.Join(outside, "copy")).Reset(hostile)
		if _, statErr := os.Stat(filepath.Join(outside, "escaped")); err == nil || statErr == nil {
			t.Errorf("%s: got %v", hostile[0].Path, err)
		}
	}
}

func TestADamagedFileIsNeverUsed(t *testing.T) {
	store, tree := capture(t, "echo a > a")
	sh(t, "/", "echo b > '"+store.Path(tree[0].Hash)+"'")
	if err := NewCopy(store, t.TempDir()).Reset(tree); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}

func TestALossShowsAmongManyTreesOnceItIsMet(t *testing.T) {
	store, tree := capture(t, "echo a > a")
	hash, err := store.PutTree(tree)
	many := slices.Repeat([]string{hash}, 2000)
	if err != nil || !store.HasTrees(many) || store.HasTrees(append(many, "absent")) {
		t.Fatalf("trees are misjudged: %v", err)
	}
	sh(t, "/", "rm '"+store.Path(tree[0].Hash)+"'")
	if store.HasTrees(many[:1]) || NewCopy(store, t.TempDir()).Reset(tree) == nil || store.HasTrees(many) {
		t.Error("the loss went unnoticed")
	}
}
