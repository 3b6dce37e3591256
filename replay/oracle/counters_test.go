package oracle

import (
	"fmt"
	"strings"
	"testing"
)

func readCounters(text string) (*Counters, error) {
	return ReadCounters(strings.NewReader(text), []string{"level", "program"}, Columns{Ignore: []string{"host"}})
}

func TestCountersAreReadAsMeant(t *testing.T) {
	const clean = "{program [Ir loads] map[fft:[900 1.5] sort:[800 NaN]]}"
	for text, want := range map[string]string{
		"program,Ir,loads\nfft,900,1.5\nsort,800,\n":                                 clean,
		"\ufeffCounts\r\n;program;Ir;loads\r\n;fft;900;1,5\r\n\r\n;sort;800;n/a\r\n": clean,
		"program,Ir,host,loads,Notes\nfft,900,a,1.5,ok\nsort,800,b,,\n":              clean,
		"program,loads,instructions\nfft,1,900\n":                                    `line 1: all counters are divided by the one after the programs, which is "loads"; move "instructions" there`,
		"program,Ir,loads,loads\nfft,900,1,2\n":                                      `two columns are named "loads"`,
		"program,Ir,notes\nfft,900,ok\n":                                             "at least one more counter",
		"program,Ir,loads\nfft,900,1\nfft,800,2\n":                                   `line 3: "fft" in column "program" has a row already`,
		"program,Ir,loads\n,900,1\n":                                                 "line 2: the row names no program",
		"program;Ir;loads\nfft;1.900;2\n":                                            "a decimal or a number of thousands",
		"Ir,loads,program\n900,1,fft\n":                                              "the first column does not name the programs",
	} {
		table, err := readCounters(text)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(*table)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	}
}

func FuzzReadCounters(f *testing.F) {
	f.Add("title\n;program;Ir;loads;notes\n;fft;900;1,5;ok\n;'-x;800;;\n")
	f.Fuzz(func(t *testing.T, text string) {
		table, err := readCounters(text)
		if err != nil {
			return
		}
		for program, counts := range table.Counts {
			if program == "" || len(counts) != len(table.Names) || len(counts) < 2 {
				t.Errorf("%q has %v for %q", program, counts, table.Names)
			}
		}
	})
}
