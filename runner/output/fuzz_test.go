package output

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
)

// filler is long enough to be passed over in blocks, and holds no metric.
var filler = strings.Repeat("1 2.5 words\n", 8000)

func FuzzMetric(f *testing.F) {
	f.Add(`t: (\S+)`, "t: 1\r\nt: 2.5e-3\r\n")
	f.Add(`(\d+) s`, "took 1,5 s")
	f.Add(`(?i)T=(\d+)?$`, "t=3\nt=")
	f.Add(`(\S+) ms`, "4 ms\n\xff")
	f.Fuzz(func(t *testing.T, expression, printed string) {
		pattern, err := regexp.Compile(expression)
		if err != nil || pattern.NumSubexp() == 0 || pattern.MatchString("1 2.5 words") || pattern.MatchString("") {
			return
		}
		value, err := ReadMetric(pattern, file(t, printed))
		if err == nil && (value <= 0 || math.IsInf(value, 0) || math.IsNaN(value)) || err != nil && !errors.As(err, new(MetricError)) {
			t.Fatalf("got %v, %v", value, err)
		}
		for _, padded := range []string{filler + printed, printed + "\n" + filler, filler + printed + "\n" + filler} {
			if again, againErr := ReadMetric(pattern, file(t, padded)); again != value || fmt.Sprint(againErr) != fmt.Sprint(err) {
				t.Fatalf("alone it gives %v, %v, and among other lines %v, %v", value, err, again, againErr)
			}
		}
	})
}

func FuzzCheck(f *testing.F) {
	f.Add("pid 100 sum 4.2\n", "pid 101 sum 4.2\n", "pid 7 sum 4.3")
	f.Add("# a\ntime: 1 x 1D+3\r\n", "time: 22 x 1e3", "a\nb")
	f.Add("a b 1\n", "a b 2\n", "a\n")
	f.Add("id a234\n", "id 1234\n", "id 7\n")
	f.Add("Mon 1 2 3\n", "Tue 1 2 4\n", "5\n")
	f.Fuzz(func(t *testing.T, first, second, third string) {
		reference, long := NewReference("output", file(t, first), rules), NewReference("output", file(t, filler+first), rules)
		if err := reference.Check(file(t, first)); err != nil {
			t.Fatalf("it differs from itself: %v", err)
		}
		if short, padded := reference.Check(file(t, third)), long.Check(file(t, filler+third)); short == nil && padded != nil ||
			short != nil && padded == nil && !strings.Contains(first, ".") {
			t.Fatalf("alone it gives %v, and after other lines %v", short, padded)
		}
		if err := reference.Learn(file(t, second)); err != nil && !errors.As(err, new(Mismatch)) {
			t.Fatal(err)
		} else if again := reference.Check(file(t, second)); err == nil && again != nil {
			t.Fatalf("a run that it learned from is wrong: %v", again)
		}
		heir := NewReference("output", file(t, third), rules)
		inheritErr := heir.Inherit(reference)
		_, answerErr := heir.HasAnswer()
		_, namesErr := heir.LeftOut()
		if err := errors.Join(inheritErr, answerErr, namesErr); err != nil {
			t.Fatal(err)
		}
	})
}

func TestLinesThatArePassedOverStillCount(t *testing.T) {
	long := strings.Repeat(filler, 4)
	reference := NewReference("output", file(t, long+"pid 1\n"+long+"sum 2"), rules)
	if err := reference.Learn(file(t, long+"pid 3\n"+long+"sum 2")); err != nil {
		t.Fatal(err)
	}
	if names, _ := reference.LeftOut(); len(names) != 1 || names[0] != `output, line 32001: "1" of "pid 1"` {
		t.Errorf("got %q", names)
	}
	if err := reference.Check(file(t, long+"pid 4\n"+long+"sum 3")); err == nil || !strings.Contains(err.Error(), "line 64002:") {
		t.Errorf("got %v", err)
	}
}
