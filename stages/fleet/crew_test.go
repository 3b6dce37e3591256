package fleet

import (
	"fmt"
	"strings"
	"testing"

	"hone/events"
	"hone/stages/roster"
)

func worker(stage events.Stage, host, cpu, compiler string) roster.Member {
	return roster.Member{Stage: stage, Host: host, CPU: cpu + " (features)", Kind: cpu + " (features), 8 cores", Compiler: compiler, Slots: 4}
}

func TestArtifactsAreBuiltOnlyOnTheRunnersProcessor(t *testing.T) {
	members := []roster.Member{
		worker(events.Runner, "a1", "Alpha", ""), worker(events.Runner, "a2", "Alpha", ""), worker(events.Runner, "b1", "Beta", ""),
		worker(events.Compiler, "b1", "Beta", "gcc 12"), worker(events.Compiler, "b2", "Beta", "gcc 12"), worker(events.Compiler, "b3", "Beta", "gcc 14"),
	}
	for _, stage := range events.DecidingStages {
		members = append(members, roster.Member{Stage: stage})
	}
	for _, c := range []struct{ build, cpu, hosts, lack string }{
		{"", "", "[a1 a2] 1", ""},
		{"make", "", "[b1] 8", ""},
		{"make", "alpha", "[a1 a2] 1", "its processor is not the runners'"},
		{"make", "gamma", "[] 1", `a runner whose CPU is "gamma"`},
	} {
		started := &events.Started{Experiment: events.Experiment{Build: events.BuildStep{Command: c.build}, Hosts: events.HostFilter{CPU: c.cpu}}}
		lack := bind(members, started)
		present := muster(members, started)
		if lack == "" {
			lack = present.lack(started)
		}
		capacity := present.capacity()
		if fmt.Sprint(capacity.Hosts, " ", capacity.Builders) != c.hosts || !strings.Contains(lack, c.lack) || c.lack == "" && lack != "" {
			t.Errorf("%+v: got %+v, lacking %q", c, capacity, lack)
		}
	}
}
