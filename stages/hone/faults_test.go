//go:build faults

package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"hone/events"
)

// A network is hosts in namespaces of their own, on a bridge in another.
type network struct {
	*fixture
	prefix string
	hosts  []string
}

func (n *network) ip(format string, args ...any) {
	n.Helper()
	if output, err := exec.Command("ip", strings.Fields(fmt.Sprintf(format, args...))...).CombinedOutput(); err != nil {
		n.Fatalf("ip %s: %v: %s", fmt.Sprintf(format, args...), err, output)
	}
}

// newNetwork gives the i-th host the address 10.77.0.i, counting from 1.
func newNetwork(f *fixture, hosts ...string) *network {
	n := &network{f, fmt.Sprintf("hone%d-", os.Getpid()), hosts}
	for _, name := range append([]string{"switch"}, hosts...) {
		n.ip("netns add %s%s", n.prefix, name)
		f.Cleanup(func() { n.ip("netns del %s%s", n.prefix, name) })
	}
	n.ip("-n %sswitch link add lan up type bridge", n.prefix)
	for i, name := range hosts {
		n.ip("-n %sswitch link add to-%s master lan up type veth peer name eth0 netns %[1]s%[2]s", n.prefix, name)
		n.ip("-n %s%s addr add 10.77.0.%d/24 dev eth0", n.prefix, name, i+1)
		n.ip("-n %s%s link set eth0 up", n.prefix, name)
		n.ip("-n %s%s link set lo up", n.prefix, name)
	}
	return n
}

// A member is a process that is started again whenever it has ended.
type member struct {
	host  string
	args  []string
	calls []*call
}

func (m *member) current() *call { return m.calls[len(m.calls)-1] }

func (n *network) revive(m *member) {
	if len(m.calls) > 0 {
		if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", m.current().Process.Pid)); err == nil && !strings.Contains(string(stat), ") Z ") {
			return
		}
		if m.current().status() == exitBadInput && !strings.Contains(m.current().stderr.String(), "join.json") {
			n.Fatal(&m.current().stderr)
		}
	}
	host := n.on(m.host, "XDG_CACHE_HOME="+filepath.Join(n.notes, m.host))
	m.calls = append(m.calls, host.startProgram("ip", append([]string{"netns", "exec", n.prefix + m.host, n.self()}, m.args...)...))
}

// faulty is an experiment that lasts while $NOTES/faults exists. Its second
// variant kills whichever worker runs it, through the launcher's parent.
const faulty = `budget = '2h'
[build]
command = 'echo $x > p'
outputs = ['p']
params.x = { min = 1, max = 4000 }
[run]
command = '''read x < p; [ $x != 2 ] || kill -9 $(cut -d' ' -f4 /proc/$PPID/stat)
	[ ! -e "$NOTES/faults" ] || sleep 0.4; echo ok; echo time $((x == 777 ? 50 : 100))'''
metric = 'time (\S+)'
timeout = '1m'`

// TestFaults needs root and iproute2, and takes about ten minutes.
func TestFaults(t *testing.T) {
	for _, servers := range []string{"one server", "three servers"} {
		t.Run(servers, func(t *testing.T) {
			f := newFixture(t, "hone.toml", faulty)
			n := newNetwork(f, "s1", "s2", "s3", "head", "spare", "w1", "w2", "w3", "client")
			d := &deployment{fixture: f, join: filepath.Join(f.notes, "server", "join.json")}
			members := []*member{{host: "s1", args: []string{"serve", "--dir", filepath.Dir(d.join), "--listen", "10.77.0.1:4222", "--lease", "2s"}}}
			if servers == "three servers" {
				var configs [3]string
				d, configs = f.ownCluster([3]string{"10.77.0.1:4222", "10.77.0.2:4222", "10.77.0.3:4222"}, [3]string{"10.77.0.1:6222", "10.77.0.2:6222", "10.77.0.3:6222"})
				members = nil
				for i, config := range configs {
					members = append(members, &member{host: n.hosts[i], args: []string{"nats-server", config}})
				}
			}
			join := func(host string, args ...string) {
				members = append(members, &member{host: host, args: append(args, "-v", "--join", d.join)})
			}
			for _, stage := range events.DecidingStages {
				join("head", "stage", string(stage))
			}
			join("spare", "stage", "selector")
			join("w1", "worker")
			join("w2", "worker")
			join("w3", "stage", "compiler")
			join("w3", "stage", "runner")
			join("client", "tune", "--json", "--strategy", "exhaustive")
			n.injure(members, 120)

			client := members[len(members)-1]
			for deadline := time.Now().Add(10 * time.Minute); client.current().stdout.Len() == 0; time.Sleep(200 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatalf("the run did not finish:\n%s", &client.current().stderr)
				}
				for _, m := range members[:len(members)-1] {
					n.revive(m)
				}
			}
			log, result := d.finish(client.current()), f.result(client.current())
			if result.Best["x"] != 777.0 || fmt.Sprint(result.Failures) != "map[crashed:1]" || !strings.HasPrefix(result.Examples[events.Crashed], "x=2:") || result.Evaluations != 4000 {
				t.Errorf("got %+v", result)
			}
			t.Logf("%d events, %d samples, %d acknowledgements checked", len(log), result.Samples, checkAcknowledged(t, members, log))
		})
	}
}

// injure deals faults, each once the run has moved on from the last.
func (n *network) injure(members []*member, faults int) {
	n.must(os.WriteFile(filepath.Join(n.notes, "faults"), nil, 0o644))
	rng, dealt := rand.New(rand.NewPCG(uint64(time.Now().UnixNano()), 0)), map[string]int{}
	for range faults {
		samples := len(bodies[*events.Sample](n.log()))
		n.await(fmt.Sprint("progress after ", dealt), func() bool {
			for _, m := range members {
				n.revive(m)
			}
			time.Sleep(100 * time.Millisecond)
			return len(bodies[*events.Sample](n.log())) > samples+1
		})
		victim := members[rng.IntN(len(members))]
		kind := []string{"kill", "kill", "kill", "freeze", "partition"}[rng.IntN(5)]
		dealt[kind+" "+victim.args[0]]++
		switch kind {
		case "kill":
			victim.current().kill()
		case "freeze":
			_ = victim.current().Process.Signal(syscall.SIGSTOP) // the deadly job may have got there first
			time.Sleep(3500 * time.Millisecond)
			_ = victim.current().Process.Signal(syscall.SIGCONT)
		case "partition":
			n.ip("-n %sswitch link set to-%s nomaster", n.prefix, victim.host)
			time.Sleep(3500 * time.Millisecond)
			n.ip("-n %sswitch link set to-%s master lan", n.prefix, victim.host)
		}
	}
	for _, m := range members {
		n.revive(m)
	}
	n.must(os.Remove(filepath.Join(n.notes, "faults")))
	n.Logf("%d faults: %v", faults, dealt)
}

// checkAcknowledged finds each event that a process logged as stored at its
// position in the final log, and no position acknowledged twice.
func checkAcknowledged(t *testing.T, members []*member, log []events.Event) int {
	acknowledged := map[int]bool{}
	for _, m := range members {
		for _, c := range m.calls {
			for line := range strings.Lines(c.stderr.String()) {
				var stored struct {
					Seq       int
					Kind, Key string
				}
				if _, fields, found := strings.Cut(line, "\tstored\t"); !found || json.Unmarshal([]byte(fields), &stored) != nil {
					continue
				}
				if stored.Seq > len(log) || acknowledged[stored.Seq] || string(log[stored.Seq-1].Body.Kind()) != stored.Kind || log[stored.Seq-1].Key() != stored.Key {
					t.Errorf("%+v was acknowledged, but is lost or doubled", stored)
				}
				acknowledged[stored.Seq] = true
			}
		}
	}
	if len(acknowledged) < len(log)*9/10 {
		t.Errorf("only %d of %d events were logged as acknowledged", len(acknowledged), len(log))
	}
	return len(acknowledged)
}
