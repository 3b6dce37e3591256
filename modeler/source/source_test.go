package source

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"hone/events/space"
	"hone/modeler/heuristic"
)

// awkward has names that are keywords, collide or are none, and labels that
// would be code if they were not quoted.
var awkward = []space.Param{
	{Name: "if", Kind: space.Int, Min: 1, Max: 100, Step: 1},
	{Name: "IF", Kind: space.Real, Min: -1, Max: 1},
	{Name: "flags:-O3", Kind: space.Text, Labels: []string{"", "a\"; exp(\\", "é??/\n*/1"}, Values: space.Indexes(3)},
	{Name: "score", Kind: space.Int, Values: []float64{512}, Default: 512},
	{Name: "unused", Kind: space.Bool, Values: space.Indexes(2)},
}

var chosen = space.Param{Name: "my device", Kind: space.Text, Labels: []string{"cpu", `g"p\u`, "%d"}, Values: space.Indexes(3)}

var tree = &heuristic.Tree{Nodes: []heuristic.Node{
	{Question: &heuristic.Question{Left: []int{2}, Threshold: 1, Equals: true}, Yes: 2, No: 1}, {Variant: 2},
	{Question: &heuristic.Question{Left: []int{0, 0}, Right: []int{3, 1}, Threshold: 0.3}, Yes: 3, No: 4}, {Variant: 1},
	{Question: &heuristic.Question{Left: []int{0}, Threshold: 8, Equals: true}, Yes: 5, No: 6}, {Variant: 1}, {Variant: 0},
}}

var formula = &heuristic.Formula{
	Terms: heuristic.Sum{
		{Weight: -2},
		{Weight: 0.3, Factors: []heuristic.Factor{{Input: 2, Shape: heuristic.Equal, Knot: 2}, {Input: 0, Shape: heuristic.PowerOfTwo}}},
		{Weight: -0.2, Factors: []heuristic.Factor{{Input: 2, Shape: heuristic.AtMost, Knot: 1}, {Input: 1, Shape: heuristic.Above, Knot: -0.5}}},
		{Weight: 0.7, Factors: []heuristic.Factor{{Input: 1, Shape: heuristic.Fall, Knot: -0.25}, {Input: 1, Shape: heuristic.Line, Log: true, Shift: 2, Knot: 0.5}}},
		{Weight: 1e-12, Factors: []heuristic.Factor{{Input: 0, Shape: heuristic.Fade, Knot: 2}, {Input: 3, Shape: heuristic.Line}}},
	},
	Parts: []heuristic.Sum{
		{{Weight: 0.5, Factors: []heuristic.Factor{{Input: 0, Shape: heuristic.Fade, Knot: 2}}}},
		{{Weight: 3, Factors: []heuristic.Factor{{Input: 0, Shape: heuristic.Rise, Log: true, Knot: 1.5}}}},
	},
}

// programs wrap calls, each of which prints a line, into a command's files.
var programs = map[string]struct {
	tool, file, choose, predict, driver, command string
}{
	"c": {"cc", "h.c", `puts(choose_my_device(%s));`, `printf("%%.17g\n", predict_seconds(%s));`,
		"#include <stdio.h>\n#include \"h.c\"\nint main(void) {\n%s\n}\n", "cc -std=c99 -pedantic -Wall -Wextra -Werror main.c -o main -lm && ./main"},
	"go": {"go", "heuristic/h.go", `fmt.Println(heuristic.ChooseMyDevice(%s))`, `fmt.Println(heuristic.PredictSeconds(%s))`,
		"package main\nimport (\"fmt\"; \"m/heuristic\")\nfunc main() {\n%s\n}\n", "go mod init m 2>/dev/null && go run ."},
	"python": {"python3", "h.py", `print(choose_my_device(%s))`, `print(predict_seconds(%s))`, "from h import *\n%s\n", "python3 -B main.python"},
}

func run(t *testing.T, language string, f *Function, points [][]float64) []string {
	t.Helper()
	program, dir := programs[language], t.TempDir()
	code, err := Write(f, language)
	if err != nil {
		t.Fatal(err)
	}
	call := program.predict
	if f.Tree != nil {
		call = program.choose
	}
	var calls []string
	for _, x := range points {
		calls = append(calls, fmt.Sprintf(call, fmt.Sprintf("%v, %v, %s, %v", x[0], x[1], dialects[language].quote(awkward[2].Labels[int(x[2])]), x[4])))
	}
	for name, text := range map[string]string{program.file: code, "main." + language: fmt.Sprintf(program.driver, strings.Join(calls, "\n"))} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.Command("sh", "-c", program.command)
	command.Dir = dir
	output, err := command.CombinedOutput()
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	if err != nil || len(lines) != len(points) {
		t.Fatalf("%v\n%s\n%s", err, output, code)
	}
	return lines
}

func TestCodeAgreesWithItsHeuristic(t *testing.T) {
	var points [][]float64
	for _, n := range []float64{1, 2, 5, 8, 9, 100} {
		for _, x := range []float64{-1, -0.5, 0.1, 1} {
			for label := range 3 {
				points = append(points, []float64{n, x, float64(label), 512, 1})
			}
		}
	}
	notes := []string{"a note\nof two lines */ \\"}
	for _, language := range Languages {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath(programs[language].tool); err != nil && os.Getenv("CI") == "" {
				t.Skipf("%s is not installed", programs[language].tool)
			}
			for i, got := range run(t, language, &Function{Arguments: awkward, Tree: tree, Chosen: chosen, Notes: notes}, points) {
				if want := chosen.Labels[tree.Choose(points[i])]; got != want {
					t.Errorf("at %v it chooses %s, want %s", points[i], got, want)
				}
			}
			for i, text := range run(t, language, &Function{Arguments: awkward, Formula: formula, Predicts: "seconds", Notes: notes}, points) {
				if got, err := strconv.ParseFloat(text, 64); err != nil || math.Abs(math.Log(got)-formula.Log(points[i])) > 1e-12 {
					t.Errorf("at %v it predicts %s, want %v", points[i], text, math.Exp(formula.Log(points[i])))
				}
			}
		})
	}
}
