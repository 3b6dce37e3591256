package process

import (
	"os"
	"syscall"
)

// macOS has no way to adopt orphans, so only the command's process group is ended.
const (
	adoptsOrphans = false
	maxrssUnit    = 1
)

func executable() (string, error) { return os.Executable() }

func becomeReaper() {}

func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func killChildren() {}
