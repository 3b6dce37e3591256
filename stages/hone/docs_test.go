package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hone/events/honefile"
)

func TestTheManualsExperimentIsValid(t *testing.T) {
	page, err := os.ReadFile("../../docs/experiment.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```toml\n")
	example, _, _ = strings.Cut(example, "```")
	if _, err := honefile.Parse(honefile.Name, []byte(example), honefile.Options{}); err != nil {
		t.Error(err)
	}
}

func TestTheShippedOraclesFavourTheModel(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	oracles, err := filepath.Abs("../../examples/oracles")
	f.must(err)
	scores := f.compare(oracles+"/matmul.csv", oracles+"/sort.csv", "--strategy", "model", "--strategy", "random", "--within", "5", "--seeds", "5")
	if len(scores) != 4 || scores[0].Cost.Median <= 0 || scores[0].Cost.Median >= scores[1].Cost.Median {
		t.Errorf("got %+v", scores)
	}
}
