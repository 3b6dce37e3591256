//go:build !linux

package profile

import (
	"errors"
	"os/exec"
)

// Record needs Linux.
func Record(*exec.Cmd) (*Profile, error) {
	return nil, errors.New("loops can be timed only on Linux")
}
