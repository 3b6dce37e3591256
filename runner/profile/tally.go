package profile

import (
	"encoding/binary"
	"os"
)

// A tally is a file in which a program counts its loops. It has TallyStripes
// stripes, so that threads seldom share one, each with two 64-bit counters for
// each loop: its entries and its iterations. TallyVariable holds its path.
const (
	TallyStripes  = 64
	TallyVariable = "HONE_LOOP_TALLY"
)

// NewTally writes a tally of zeros.
func NewTally(path string, loops int) error {
	return os.WriteFile(path, make([]byte, 16*loops*TallyStripes), 0o600)
}

// A Count is how often a loop began, and its iterations in all.
type Count struct{ Entries, Iterations uint64 }

// ReadTally returns each loop's count.
func ReadTally(path string, loops int) ([]Count, error) {
	data, err := os.ReadFile(path)
	counts := make([]Count, loops)
	for i := range len(data) / 16 {
		counts[i%loops].Entries += binary.NativeEndian.Uint64(data[16*i:])
		counts[i%loops].Iterations += binary.NativeEndian.Uint64(data[16*i+8:])
	}
	return counts, err
}
