package output

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWhatVariesCarriesOverToOtherInputs(t *testing.T) {
	save := func(text string) string {
		path := filepath.Join(t.TempDir(), "output")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for name, c := range map[string]struct{ first, again, other, same, wrong string }{
		"more lines":    {"7\ntook 3 ms\n", "7\ntook 4 ms\n", "1\n2\ntook 5 ms\n", "1\n2\ntook 6 ms\n", "1\n3\ntook 5 ms\n"},
		"no label":      {"7\n3\n", "7\n4\n", "8\n5\n", "8\n6\n", "9\n5\n"},
		"a shared one":  {"is 7\nis 3\n", "is 7\nis 4\n", "is 8\nis 5\n", "is 8\nis 6\n", "is 9\nis 5\n"},
		"varying words": {"on Mon\nsum 7\n", "on Tue\nsum 7\n", "on Wed\nsum 8\n", "on Thu\nsum 8\n", "on Wed\nsum 9\n"},
	} {
		first, other := NewReference("a", save(c.first), &Rules{}), NewReference("b", save(c.other), &Rules{})
		if err := first.Learn(save(c.again)); err != nil {
			t.Fatal(err)
		} else if err := other.Inherit(first); err != nil {
			t.Fatal(err)
		}
		if same, wrong := other.Check(save(c.same)), other.Check(save(c.wrong)); same != nil || wrong == nil {
			t.Errorf("%s: the same answer gave %v, and a wrong one %v", name, same, wrong)
		}
	}
}
