package fleet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"hone/events"
	"hone/runner/workspace"
	"hone/stages"
	"hone/stages/roster"
)

// A Deployment is the venue whose stages are other processes.
type Deployment struct {
	Link
	// Notify tells the user what a stalled run is waiting for.
	Notify func(string)

	roster    *roster.Roster
	announced bool
	told      string
}

// Deployed implements stages.Venue.
func (*Deployment) Deployed() bool { return true }

// Close takes the run off the roster, which pauses it.
func (d *Deployment) Close() {
	if d.roster != nil {
		d.roster.Leave()
	}
}

func (d *Deployment) tell(lack string) {
	if lack != d.told && lack != "" {
		d.Notify("waiting for " + lack)
	}
	d.told = lack
}

// Describe implements stages.Venue. It binds a run to the kind of host that has
// the most runners, and waits until there are stages to start with.
func (d *Deployment) Describe(ctx context.Context, started *events.Started, earlier *events.Ledger) (obstacle string, err error) {
	if d.roster, err = d.join(ctx, roster.Member{Stage: events.Supervisor}); err != nil {
		return "", err
	}
	if earlier != nil {
		if known, err := d.Client.HasLog(ctx, earlier.Run); err != nil {
			return "", err
		} else if !known {
			obstacle = "this deployment does not have its log"
		} else if obstacle = replacedCompiler(d.roster.Others(), earlier.Started); obstacle == "" {
			return "", nil
		}
	}
	for {
		members := d.roster.Others()
		lack := bind(members, started)
		if d.tell(cmp.Or(lack, muster(members, started).lack(started))); d.told == "" {
			return obstacle, nil
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-d.roster.Changed:
		}
	}
}

// replacedCompiler returns a reason if the run's kind of host builds, but only
// with another compiler.
func replacedCompiler(members []roster.Member, started *events.Started) string {
	if !started.Experiment.HasBuild() || len(muster(members, started).fit[events.Compiler]) > 0 {
		return ""
	}
	for _, member := range members {
		if member.Stage == events.Compiler && strings.HasPrefix(started.HostKind, member.CPU) && member.Compiler != started.Toolchain {
			return fmt.Sprintf("the compiler has changed from %q to %q", started.Toolchain, member.Compiler)
		}
	}
	return ""
}

// bind chooses the run's kind of host and its compiler, or says what is lacking.
func bind(members []roster.Member, started *events.Started) string {
	best, most := *started, [2]int{}
	for _, runner := range members {
		if runner.Stage != events.Runner || !runner.Matches(started.Experiment.Hosts) {
			continue
		}
		for _, builder := range members {
			choice := *started
			if choice.HostKind, choice.Toolchain = runner.Kind, ""; started.Experiment.HasBuild() {
				choice.Toolchain = builder.Compiler
			}
			fit := muster(members, &choice).fit
			score := [2]int{1 + len(fit[events.Runner]), len(fit[events.Compiler])}
			if started.Experiment.HasBuild() && score[1] == 0 {
				score[0] = 1
			}
			if slices.Compare(score[:], most[:]) > 0 {
				best, most = choice, score
			}
		}
	}
	if *started = best; most[0] > 0 {
		return ""
	}
	lack, filter := "a runner", started.Experiment.Hosts
	if filter.CPU != "" {
		lack += fmt.Sprintf(" whose CPU is %q", filter.CPU)
	}
	if len(filter.Labels) > 0 {
		lack += " labelled " + strings.Join(filter.Labels, " ")
	}
	return lack + "; `hone worker` starts one"
}

// Open implements stages.Venue.
func (d *Deployment) Open(ctx context.Context, host *stages.Host, started *events.Started, site workspace.Site) (leave func(), err error) {
	if host.Log, err = d.Client.CreateLog(ctx, started.Run); err != nil {
		return nil, err
	}
	sources := &ferry{store: site.Store}
	if sources.bucket, err = d.Client.Bucket(ctx, started.Run); err != nil {
		return nil, err
	}
	if err := sources.send(ctx, []string{started.Sources}, nil); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-d.roster.Changed:
				host.Poke()
			}
		}
	})
	return func() { cancel(); watcher.Wait() }, nil
}

// Review implements stages.Venue.
func (d *Deployment) Review(ledger *events.Ledger, opened bool) (events.Capacity, bool) {
	members := d.roster.Others()
	present := muster(members, ledger.Started)
	lack := present.lack(ledger.Started)
	if !d.Client.Conn.IsConnected() {
		lack = "the server"
	}
	if d.tell(lack); opened {
		status := statusOf(ledger, lack)
		d.roster.Update(!d.announced, func(self *roster.Member) { self.Run = status })
		d.announced = true
	}
	capacity := present.capacity()
	for _, member := range members {
		if member.Run != nil && member.Run.ID != ledger.Run && member.Run.Kind == ledger.HostKind {
			capacity.OtherRuns++
		}
	}
	return capacity, lack == ""
}

func statusOf(ledger *events.Ledger, lack string) *roster.RunStatus {
	status := &roster.RunStatus{
		ID: ledger.Run, Kind: ledger.HostKind, Configurations: len(ledger.Trials), Samples: ledger.Samples,
		Stalled: lack != "", WaitingFor: lack,
	}
	for _, assignment := range ledger.Open {
		queue, what := &status.Rounds, fmt.Sprint("round ", assignment.ID)
		if assignment.Round == nil {
			queue, what = &status.Builds, fmt.Sprint("the build of trial ", assignment.ID)
		}
		if assignment.Claim == nil {
			queue.Waiting++
			status.WaitingFor = cmp.Or(status.WaitingFor, fmt.Sprintf("a free %s to take %s", assignment.Stage, what))
		} else {
			queue.Claimed++
			status.WaitingFor = cmp.Or(status.WaitingFor, what+" on "+assignment.Claim.Host)
		}
	}
	status.WaitingFor = cmp.Or(status.WaitingFor, "the next decision")
	return status
}
