package honefile

import (
	"slices"
	"strings"
	"testing"
)

func TestAPermutationHasEveryOrder(t *testing.T) {
	parse := func(items string) (*File, error) {
		return Parse(Name, []byte("[run]\ncommand = 'a $order'\nparams.order = { permutation = "+items+" }"), Options{})
	}
	file, err := parse(`["k", "i", "j"]`)
	if err != nil {
		t.Fatal(err)
	}
	p := &file.Experiment.Space.Params[0]
	if !slices.Equal(p.Labels, []string{"k,i,j", "k,j,i", "i,k,j", "i,j,k", "j,k,i", "j,i,k"}) || p.Format(p.Default) != "k,i,j" {
		t.Errorf("got %+v", p)
	}
	for _, items := range []string{`["i"]`, `["i", "i"]`, `["i,j", "k"]`, `["a", "b", "c", "d", "e", "f", "g"]`} {
		if _, err := parse(items); err == nil || !strings.Contains(err.Error(), ":3: the permutation of order") {
			t.Errorf("%s gave %v", items, err)
		}
	}
}
