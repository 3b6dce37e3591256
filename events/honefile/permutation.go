package honefile

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"hone/events/space"
)

// maxPermuted gives 720 orders.
const maxPermuted = 6

// readPermutation makes a value of each order of some names, joined by commas.
// The order in which they are listed is the baseline.
func readPermutation(t table, name string) space.Param {
	items := t.texts("permutation")
	repeated := len(slices.Compact(slices.Sorted(slices.Values(items)))) < len(items)
	if len(items) < 2 || len(items) > maxPermuted || repeated || slices.ContainsFunc(items, func(item string) bool { return item == "" || strings.Contains(item, ",") }) {
		t.fail("permutation", `the permutation of %s needs 2 to %d different names without commas, such as ["i", "j", "k"]`, name, maxPermuted)
		return space.Param{Name: name}
	}
	permutations := combin.Permutations(len(items), len(items))
	slices.SortFunc(permutations, slices.Compare)
	var orders []any
	for _, permutation := range permutations {
		ordered := make([]string, len(items))
		for i, item := range permutation {
			ordered[i] = items[item]
		}
		orders = append(orders, strings.Join(ordered, ","))
	}
	return readList(t, "permutation", name, orders, nil)
}
