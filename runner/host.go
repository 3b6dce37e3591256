package runner

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"hone/runner/workspace"
)

// HostKind describes this host, with any labels that its user gave it. Samples
// from different kinds of host are not comparable.
func HostKind(labels ...string) string {
	kind := fmt.Sprintf("%s, %d cores", CPU(), runtime.NumCPU())
	if len(labels) > 0 {
		kind += ", labelled " + strings.Join(slices.Sorted(slices.Values(labels)), " ")
	}
	return kind
}

// CPU describes this host's processor exactly enough that code built for it
// with -march=native runs on any other with the same description.
func CPU() string {
	features := workspace.Hash(cpuid.CPU.FeatureSet()...)[:8]
	return fmt.Sprintf("%s %s/%s (family %d, model %d, features %s)",
		cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), "unnamed"), runtime.GOOS, runtime.GOARCH, cpuid.CPU.Family, cpuid.CPU.Model, features)
}
