package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"hone/events"
	"hone/stages"
)

// version is set by the linker in a release. Otherwise Go records the commit.
var version string

func describeVersion() string {
	name := version
	if info, known := debug.ReadBuildInfo(); name == "" && known {
		name = info.Main.Version
	}
	return fmt.Sprintf("%s (format %d, deciding stages %d, %s %s/%s)", name, events.Format, stages.Logic, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
