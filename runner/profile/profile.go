// Package profile finds the time that a program spends in each of its loops.
//
// It puts no timer in the program. The kernel notes the instruction that each
// thread is at, at a fixed rate of its CPU time, and the program's debugging
// information leads from there to a line of source.
package profile

import (
	"encoding/gob"
	"errors"
	"os"
	"time"
)

// Period is the CPU time between a thread's samples. It is no round number, so
// that a program's own timers do not keep step with it.
const Period = 97 * time.Microsecond

// A Profile counts the samples of one run, those in the kernel left out.
type Profile struct {
	// Hits is by executable file and then by offset in it.
	Hits  map[string]map[uint64]int
	Total int
}

// Save writes the profile for [Load].
func (p *Profile) Save(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(p), file.Close())
}

// Load reads a profile that [Profile.Save] wrote.
func Load(path string) (*Profile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var p Profile
	return &p, errors.Join(gob.NewDecoder(file).Decode(&p), file.Close())
}
