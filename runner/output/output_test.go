package output

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func file(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestMetric(t *testing.T) {
	for _, c := range []struct {
		pattern, printed string
		value            float64
		fault            string
	}{
		{`t: (\S+)`, "t: 1\r\nt: 2.5e-3\r\n", 0.0025, ""},
		{`t: (\S+)`, "t: 0,063", 0.063, ""},
		{`t,(\d+),`, "t,12,34", 12, ""},
		{`t: (\S+)`, "t: 1,234", 0, "decimals or thousands"},
		{`t: ([0-9.]+)`, "t: 0,063", 0, "only a part"},
		{`t: ([0-9.]+)`, "t: 2.5e-3", 0, "only a part"},
		{`(\d+) s`, "took 1,5 s", 0, "only a part"},
		{`t: (\S+)`, "t: 3ms", 0, "leave units"},
		{`t: (\S+)`, "t: 0.000", 0, "larger input"},
		{`t: (\S+)`, "t: -nan", 0, "finite"},
		{`t: (\S+)`, "t: NaN", 0, "finite"},
		{`t: (\S+)`, "t: 1e999", 0, "finite"},
		{`t: (\S+)`, "t: -2", 0, "positive"},
		{`t: (\S+)`, "time 3", 0, "no line"},
	} {
		value, err := ReadMetric(regexp.MustCompile(c.pattern), file(t, c.printed))
		if value != c.value || (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%s on %q: got %v, %v", c.pattern, c.printed, value, err)
		}
	}
}

var rules = &Rules{Metric: regexp.MustCompile(`time: *(\S+)`), Ignore: []*regexp.Regexp{regexp.MustCompile(`^#`)}, Relative: 1e-5, Absolute: 1e-9}

func TestCheck(t *testing.T) {
	many, long := strings.Repeat("0.25 ", 200), strings.Repeat("1.5000001 ", 300_000)
	for _, c := range []struct {
		want, got string
		same      bool
	}{
		{"sum=1.2345678e+03\n", "sum=1.2345679e+03\r\n", true},
		{"x  9.9999999", "x 10.0000001", true},
		{"r -0.000000", "r 0.000000", true},
		{"r 1.0D+00", "r 0.9999999D+00", true},
		{"time: 1.5\n# a\n7", "time:  22.5\n7\n# b", true},
		{many + "0.12", many + "0.13", true},
		{long + "2.5", strings.ReplaceAll(long, "1.5000001", "1.5") + "2.5", true},
		{long + "2.5", long + "2.8", false},
		{"r 0.12", "r 0.13", false},
		{strings.Repeat("x[1] = 0.25\n", 60) + "x[2] = 0.12", strings.Repeat("x[1] = 0.25\n", 60) + "x[2] = 0.13", true},
		{many + "\nsum 0.12", many + "\nsum 0.13", false},
		{many + "\n0.1", many + "\n0.2", false},
		{strings.Repeat("7\n", 200) + "0.12", strings.Repeat("7\n", 200) + "0.13", false},
		{many, strings.Repeat("0.26 ", 200), false},
		{"sum 123456789", "sum 123456790", false},
		{"sum 1.2345", "sum 1.2445", false},
		{"sum 1.5", "sum nan", false},
		{"hash 12e4567a", "hash 13e4567a", false},
		{"hash a1e-12", "hash a2e-12", false},
		{"ok time: 1", "bad time: 1", false},
		{"a b", "ab", false},
		{"a\nb", "a", false},
		{"a", "a\nb", false},
		{"\x00\xff\x01", "\x00\xfe\x01", false},
	} {
		if err := NewReference("output", file(t, c.want), rules).Check(file(t, c.got)); (err == nil) != c.same {
			t.Errorf("%.40q against %.40q: got %v", c.got, c.want, err)
		}
	}
}

func TestWhatVariesIsLeftOutAndNamed(t *testing.T) {
	reference := NewReference("output", file(t, "pid 100 sum 42\n"), rules)
	if err := reference.Learn(file(t, "pid 101 sum 42\n")); err != nil {
		t.Fatal(err)
	}
	if reference.Check(file(t, "pid 7 sum 42\n")) != nil || reference.Check(file(t, "pid 7 sum 43\n")) == nil {
		t.Error("the check should leave out the pid, and only that")
	}
	if names, _ := reference.LeftOut(); len(names) != 1 || !strings.Contains(names[0], `line 1: "100"`) {
		t.Errorf("got %q", names)
	}
}

func TestHasAnswer(t *testing.T) {
	for _, c := range []struct {
		first, second string
		want          bool
	}{
		{"", "", false}, {"time: 1 s\n\n", "time: 2 s\n\n", false}, {"took 1.5 s", "took 2.5 s", false}, {"# a", "# a", false},
		{"PASSED", "PASSED", true}, {"sum 4 time: 1", "sum 4 time: 2", true},
	} {
		reference := NewReference("output", file(t, c.first), rules)
		if err := reference.Learn(file(t, c.second)); err != nil {
			t.Fatal(err)
		}
		if got, err := reference.HasAnswer(); got != c.want || err != nil {
			t.Errorf("%q: got %t, %v", c.first, got, err)
		}
	}
}
