package counters

import (
	"math"
	"testing"
)

func FuzzToolOutput(f *testing.F) {
	f.Add("12;;cpu_core/cycles:u/;900;100,00\n<not counted>;;task-clock:u;0;0.00\n")
	f.Add("1,5;msec;task-clock:u;1500000;100.00\nNaN;;cycles;1;100\n-1;;branches;1;100\n7;;cache-misses;1;NaN")
	f.Add("events: Ir Dr\nsummary: 18446744073709551615 2\n")
	f.Fuzz(func(t *testing.T, text string) {
		perf, _ := parsePerf(text)
		cachegrind := map[string]float64{}
		addSummary(cachegrind, text)
		for _, counts := range []map[string]float64{perf, cachegrind} {
			for name, count := range counts {
				if count < 0 || math.IsNaN(count) || math.IsInf(count, 0) {
					t.Errorf("%s is %v", name, count)
				}
			}
		}
	})
}
