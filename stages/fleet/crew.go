package fleet

import (
	"cmp"
	"fmt"
	"slices"

	"hone/events"
	"hone/stages/roster"
)

// A crew is the members that can work on one run.
type crew struct {
	fit map[events.Stage][]roster.Member
	// excuses holds, for each stage, why one of its members cannot.
	excuses map[events.Stage]string
}

func muster(members []roster.Member, started *events.Started) crew {
	c := crew{map[events.Stage][]roster.Member{}, map[events.Stage]string{}}
	for _, member := range members {
		if excuse := cmp.Or(member.Misfit(started), member.Declined[started.Run]); excuse != "" {
			c.excuses[member.Stage] = fmt.Sprintf("the one on %s will not do: %s", member.Host, excuse)
		} else {
			c.fit[member.Stage] = append(c.fit[member.Stage], member)
		}
	}
	return c
}

// lack names a stage that the run needs and does not have, or returns "".
func (c crew) lack(started *events.Started) string {
	for _, stage := range events.AllStages {
		if len(c.fit[stage]) > 0 || stage == events.Compiler && !started.Experiment.HasBuild() {
			continue
		}
		lack := "a " + string(stage)
		if slices.Contains(events.WorkingStages, stage) {
			lack += " for " + started.HostKind
		}
		return lack + "; " + cmp.Or(c.excuses[stage], fmt.Sprintf("`hone stage %s` starts one", stage))
	}
	return ""
}

// capacity counts runners by host, since a host times one round at a time.
func (c crew) capacity() events.Capacity {
	var capacity events.Capacity
	for _, member := range c.fit[events.Runner] {
		capacity.Hosts = append(capacity.Hosts, member.Host)
	}
	slices.Sort(capacity.Hosts)
	capacity.Hosts = slices.Compact(capacity.Hosts)
	for _, member := range c.fit[events.Compiler] {
		capacity.Builders += member.Slots
		if capacity.SpareBuilders += member.Slots; slices.Contains(capacity.Hosts, member.Host) {
			capacity.SpareBuilders--
		}
	}
	for _, stage := range events.DecidingStages {
		for _, member := range c.fit[stage] {
			capacity.Platforms = append(capacity.Platforms, member.Platform)
		}
	}
	slices.Sort(capacity.Platforms)
	capacity.Platforms = slices.Compact(capacity.Platforms)
	capacity.Runners, capacity.Builders = max(len(capacity.Hosts), 1), max(capacity.Builders, 1)
	return capacity
}
