package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/syntax"

	"hone/events/honefile"
)

// A mention is a hone command that a page of the manual shows.
type mention struct {
	page string
	args []string
	// whole is set for a command in a block, as against a few words in a sentence.
	whole bool
}

var (
	fenced   = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")
	inline   = regexp.MustCompile("`hone ([^`]+)`")
	flagRow  = regexp.MustCompile("(?m)^\\| `(--[a-z-]+)")
	flagWord = regexp.MustCompile(`^\[?(--?[a-z][a-z-]*)`)
)

func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md") // the pattern is valid
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[filepath.Base(path)] = string(text)
	}
	return pages
}

func mentions(t *testing.T, page, text string) []mention {
	var found []mention
	for _, block := range fenced.FindAllStringSubmatch(text, -1) {
		if block[1] != "sh" {
			continue
		}
		script, err := syntax.NewParser().Parse(strings.NewReader(block[2]), page)
		if err != nil {
			t.Fatal(err)
		}
		for node := range syntax.Preorder(script) {
			call, isCall := node.(*syntax.CallExpr)
			if !isCall {
				continue
			}
			var words []string
			for _, word := range call.Args {
				words = append(words, block[2][word.Pos().Offset():word.End().Offset()])
			}
			// It may follow ssh, srun or go run.
			at := slices.IndexFunc(words, func(word string) bool { return word == "hone" || word == "./hone" || word == "./stages/hone" })
			if at == 0 || at > 0 && slices.Contains([]string{"ssh", "srun"}, words[0]) || at == 2 && words[1] == "run" {
				found = append(found, mention{page, words[at+1:], true})
			}
		}
	}
	for _, span := range inline.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
		found = append(found, mention{page, strings.Fields(span[1]), false})
	}
	return found
}

func commandTree() *cobra.Command {
	root := new(app).root()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	return root
}

// check returns the command that is meant, and what is wrong with the mention.
func (m mention) check() (*cobra.Command, error) {
	command, args, err := commandTree().Find(m.args)
	if err != nil {
		return command, err
	}
	if command.InitDefaultHelpFlag(); command.HasSubCommands() && len(args) > 0 && unicode.IsLower(rune(args[0][0])) {
		return command, fmt.Errorf("there is no command %s", args[0])
	}
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if flag := flagWord.FindStringSubmatch(arg); flag != nil && command.Flag(strings.TrimPrefix(flag[1], "--")) == nil &&
			(len(flag[1]) != 2 || command.Flags().ShorthandLookup(flag[1][1:]) == nil) {
			return command, fmt.Errorf("there is no flag %s", flag[1])
		}
	}
	if !m.whole || slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "$") }) {
		return command, nil
	}
	choices := flagChoices(command.CommandPath())
	err = command.Flags().ParseAll(args, func(flag *pflag.Flag, value string) error {
		if value == strings.ToUpper(value) && strings.ContainsFunc(value, unicode.IsLetter) {
			return nil // it stands for a value
		}
		for each := range strings.SplitSeq(value, ",") {
			if known := choices[flag.Name]; known != nil && !slices.Contains(known, each) {
				return fmt.Errorf("--%s takes no %q", flag.Name, each)
			}
		}
		return flag.Value.Set(value)
	})
	return command, errors.Join(err, command.ValidateArgs(command.Flags().Args()))
}

func TestTheManualAndTheCommandsAgree(t *testing.T) {
	t.Parallel()
	shown, flags := map[string]bool{}, map[string]bool{}
	pages := manual(t)
	for page, text := range pages {
		for _, m := range mentions(t, page, text) {
			command, err := m.check()
			if shown[command.CommandPath()] = true; err != nil {
				t.Errorf("%s: hone %s: %v", page, strings.Join(m.args, " "), err)
			}
		}
	}
	for queue := new(app).root().Commands(); len(queue) > 0; queue = append(queue[1:], queue[0].Commands()...) {
		command := queue[0]
		command.Flags().VisitAll(func(flag *pflag.Flag) { flags["--"+flag.Name] = true })
		if !command.Hidden && !command.HasSubCommands() && !shown[command.CommandPath()] {
			t.Errorf("no page shows %s", command.CommandPath())
		}
	}
	for page, text := range pages {
		for _, row := range flagRow.FindAllStringSubmatch(text, -1) {
			if !flags[row[1]] {
				t.Errorf("%s: no command has %s", page, row[1])
			}
		}
	}
	for _, wrong := range []string{"tunes", "tune --fast", "tune a b", "tune --budget 5", "export --format xml", "loops lists"} {
		if _, err := (mention{args: strings.Fields(wrong), whole: true}).check(); err == nil {
			t.Errorf("hone %s would pass", wrong)
		}
	}
}

// quick lists the commands that the manual's test runs, with limits for the slow ones.
var quick = map[string][]string{
	"init": nil, "runs": nil, "events": nil, "export": nil, "report": nil, "replay": nil, "gc": nil, "completion": nil, "--version": nil,
	"tune": {"--max-samples", "25"}, "record": {"--evaluations", "2", "--samples", "2"}, "compare": {"--seeds", "1", "--evaluations", "12"},
}

// TestTheManualsQuickExamplesRun goes through those that need nothing but the
// checkout and the project that the page on tuning makes.
func TestTheManualsQuickExamplesRun(t *testing.T) {
	if testing.Short() {
		t.Skip("other tests cover these commands")
	}
	t.Parallel()
	f, pages := newFixture(t), manual(t)
	oracles, err := filepath.Abs("../../examples/oracles")
	f.must(errors.Join(err, os.Mkdir(filepath.Join(f.dir, "examples"), 0o755)))
	f.must(errors.Join(os.Symlink(oracles, filepath.Join(f.dir, "examples/oracles")), os.Symlink("demo", filepath.Join(f.dir, "matmul"))))
	missing := func(name string) bool {
		_, err := os.Stat(filepath.Join(f.dir, name))
		return err != nil
	}
	ran := map[string]bool{}
	for _, page := range slices.Concat([]string{"tuning.md"}, slices.Sorted(maps.Keys(pages))) {
		for _, m := range mentions(t, page, pages[page]) {
			limits, isQuick := quick[m.args[0]]
			command, _ := m.check()
			inputs, line := command.Flags().Args(), strings.Join(m.args, " ")
			switch {
			case !m.whole || !isQuick || ran[line] || page == "figures.md" || slices.ContainsFunc(m.args, waitsOrIsSlow):
			case m.args[0] == "init" && !missing("demo"):
			case m.args[0] != "init" && m.args[0] != "--version" && m.args[0] != "completion" && (len(inputs) == 0 || slices.ContainsFunc(inputs, missing)):
			default:
				f.expect(exitDone, slices.Concat(m.args, limits)...)
				ran[line], ran[m.args[0]] = true, true
			}
		}
	}
	for _, command := range []string{"init", "tune", "record", "compare", "export", "completion"} {
		if !ran[command] {
			t.Errorf("no example of %s ran", command)
		}
	}
}

func waitsOrIsSlow(arg string) bool {
	return slices.Contains([]string{"--join", "--follow", "--next", "--serve", "--learn"}, arg)
}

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
