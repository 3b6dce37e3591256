package space

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func integers(name string, low, high float64) Param {
	return Param{Name: name, Kind: Int, Min: low, Max: high, Step: 1, Default: low}
}

func mustNew(t *testing.T, spec Spec) *Space {
	t.Helper()
	s, err := New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

var mixed = []Param{
	integers("a", 0, 10), integers("b", 0, 10),
	{Name: "on", Kind: Bool, Values: Indexes(2)},
	{Name: "opt", Kind: Text, Values: Indexes(3), Labels: []string{"-O2", "-O3", "4"}},
}

func TestFormulas(t *testing.T) {
	config := Config{6, 4, 1, 1}
	for source, want := range map[string]bool{
		"a % b == 2": true, "a / b == 1.5": true, "a * b <= 23": false, "2 ** b == 16": true, "-a + b < 0": true,
		"a > 1 and b > 5": false, "a > 9 or b == 4": true, "not on": false, "on and a == 6": true, "on == true": true,
		"not a == 6": false, "not a + b > 10": true, "not (a == 5 or b == 5)": true, "1 < b < a": true,
		"opt == '-O3'": true, "'-O2' != opt": true, "opt in ['-O2', 4]": false, "a not in [1, 2]": true,
		"min(a, b) == 4 and abs(b - a) == 2": true, "a % (b - 4) == 0": false, "a % (b - 4) != 0": false,
	} {
		if _, broken := mustNew(t, Spec{Params: mixed, Constraints: []string{source}}).Broken(config); broken == want {
			t.Errorf("%s: holds = %t, want %t", source, !broken, want)
		}
	}
}

func TestBadFormulasNameTheirCause(t *testing.T) {
	for source, want := range map[string]string{
		"a % c == 0": "c is not a parameter", "a % b": "not a test", "opt == '-O9'": "never", "opt > 1": "is text",
		"opt == fast": "in quotes", "a ==": "column", "len(a) > 0": "cannot use",
		strings.Repeat("(", 12) + "a" + strings.Repeat(" in [0, 1, 2, 3])", 12): "limit of 1000000 terms",
	} {
		if _, err := New(Spec{Params: mixed, Constraints: []string{source}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
	circular := []Param{{Name: "x", Values: Indexes(2), When: "y"}, {Name: "y", Values: Indexes(2), When: "x"}}
	if _, err := New(Spec{Params: circular}); err == nil || !strings.Contains(err.Error(), "itself") {
		t.Errorf("circular conditions: got %v", err)
	}
}

func FuzzFormula(f *testing.F) {
	for _, source := range []string{"not a + b % 3 == 0", "1 < a ** 2 <= max(b, 2.5) or on", "opt in ['-O2', 4] and -a not in [1]", "floor(a / b) != 0"} {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		s, err := New(Spec{Params: mixed, Constraints: []string{source}})
		if err != nil || len(source) > 200 {
			return
		}
		valid := 0
		for _, config := range Combinations(mixed) {
			if s.Admit(config) {
				valid++
			}
		}
		if points, _ := s.List(1000); len(points) != valid {
			t.Errorf("listed %d points, and %d are valid", len(points), valid)
		}
	})
}

func TestTableKeepsEachPointOnce(t *testing.T) {
	table := NewTable([][]float64{{1, 2}, {2, 1}})
	table.Add(Config{0, 1})
	again, isNew := table.Add(Config{math.Copysign(0, -1), 1})
	row, _ := table.Row(Config{2, 1})
	if _, found := table.Row(Config{1, 1}); again != 2 || isNew || row != 1 || found {
		t.Errorf("got %d, %t, %d, %t", again, isNew, row, found)
	}
}

func TestHugeConstrainedSpaceIsSampled(t *testing.T) {
	var spec Spec
	for i := range 8 {
		spec.Params = append(spec.Params, integers(fmt.Sprint("tile", i), 1, 1024), integers(fmt.Sprint("unroll", i), 1, 30))
		spec.Constraints = append(spec.Constraints, fmt.Sprintf("tile%d %% unroll%[1]d == 0", i))
	}
	spec.Params = append(spec.Params, integers("x", 1, 1024), integers("y", 1, 1024), integers("z", 1, 1024))
	spec.Params[16].Default, spec.Params[17].Default = 64, 64
	spec.Constraints = append(spec.Constraints, "x * y * z == 4096")
	s := mustNew(t, spec)
	if _, listed := s.List(20_000); listed || s.Size() < 1e30 {
		t.Fatalf("a space of %g points was listed", s.Size())
	}
	rng, products := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for range 200 {
		config, valid := s.Draw(rng)
		for i := 0; i < 16; i += 2 {
			valid = valid && math.Mod(config[i], config[i+1]) == 0
		}
		if !valid || config[16]*config[17]*config[18] != 4096 {
			t.Fatalf("drew the invalid point %v", config)
		}
		products[config[16:].Key()] = true
	}
	if len(products) < 25 {
		t.Errorf("only %d ways to make the product were drawn", len(products))
	}
}

func TestConstraintsHoldForEveryInput(t *testing.T) {
	s := mustNew(t, Spec{
		Params: []Param{integers("tile", 1, 12)}, Constraints: []string{"n % tile == 0"},
		Inputs: []Param{{Name: "n", Kind: Int, Values: []float64{12, 18}}},
	})
	if points, _ := s.List(100); fmt.Sprint(points) != "[[1] [2] [3] [6]]" {
		t.Errorf("listed %v", points)
	}
}

func TestListAndDrawAgreeWithAdmit(t *testing.T) {
	formulas := []string{"a % (b + 1) == 0", "a + b <= 6", "on or a < 3", "opt != '-O3' or b == 0"}
	rapid.Check(t, func(t *rapid.T) {
		spec := Spec{Params: slices.Clone(mixed), Constraints: rapid.SliceOfN(rapid.SampledFrom(formulas), 0, 3).Draw(t, "constraints")}
		spec.Params[0].When = rapid.SampledFrom([]string{"", "b > 2", "on"}).Draw(t, "when a")
		spec.Params[1].When = rapid.SampledFrom([]string{"", "opt == '-O3' and on"}).Draw(t, "when b")
		s, err := New(spec)
		if err != nil {
			t.Fatal(err)
		}
		valid := map[string]bool{}
		for _, config := range Combinations(spec.Params) {
			if s.Admit(config) {
				valid[config.Key()] = true
			}
		}
		points, _ := s.List(1000)
		if len(points) != len(valid) {
			t.Fatalf("listed %d points, and %d are valid", len(points), len(valid))
		}
		drawn, _ := s.Draw(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)))
		for _, point := range append(points, drawn) {
			if !valid[Config(point).Key()] {
				t.Fatalf("%v is not valid", point)
			}
		}
	})
}

func TestRanges(t *testing.T) {
	tenths := Param{Kind: Real, Max: 0.3, Step: 0.1}
	if tenths.Size() != 4 || tenths.Format(tenths.At(3)) != "0.3" || tenths.Format(0) != "0.0" || tenths.Nearest(9) != 0.3 {
		t.Errorf("tenths: size %v, last %v", tenths.Size(), tenths.At(3))
	}
	narrow := Param{Kind: Real, Min: 1000, Max: 1000.01, Default: 1000}
	if got := narrow.Nearest(1000.004567891); math.Abs(got-1000.004568) > 1e-5 {
		t.Errorf("a narrow range rounds to %v", got)
	}
	logarithmic, rng, small := Param{Kind: Int, Min: 1, Max: 1 << 20, Step: 1, Log: true}, rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		if logarithmic.draw(rng) <= 1<<10 {
			small++
		}
	}
	if small < 450 || small > 600 {
		t.Errorf("%d of 1000 draws fell in the lower half of a log scale", small)
	}
}
