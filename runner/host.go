package runner

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// HostKind describes this host's processor. Samples from different kinds of
// host are not comparable.
func HostKind() string {
	return strings.TrimSpace(fmt.Sprintf("%s/%s %s (family %d, model %d), %d cores",
		runtime.GOOS, runtime.GOARCH, cpuid.CPU.BrandName, cpuid.CPU.Family, cpuid.CPU.Model, runtime.NumCPU()))
}
