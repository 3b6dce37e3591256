package main

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nkeys"

	"hone/events"
	"hone/events/jetlog"
)

// gated is an experiment whose runs say where they are, and wait while
// $NOTES/hold exists. The host called slow takes twice as long.
func gated(most int) string {
	return "budget = '1h'\n" + printing(`echo $HOST >> "$NOTES/ran"; while [ -e "$NOTES/hold" ]; do sleep 0.02; done; sleep 0.02
		echo ok; t=$((100 + (x - 7) * (x - 7) * 5)); [ $HOST != slow ] || t=$((2 * t)); echo time $t`,
		fmt.Sprintf("timeout = '5m'\nparams.x = { min = 1, max = %d }\n", most))
}

func (f *fixture) withHost() *fixture {
	f.env = append(f.env, "HOST=client")
	return f
}

func (f *fixture) hold() (release func()) {
	f.must(os.WriteFile(filepath.Join(f.notes, "hold"), nil, 0o644))
	return func() { f.must(os.Remove(filepath.Join(f.notes, "hold"))) }
}

func hostsOf(log []events.Event) []string {
	var hosts []string
	for _, sample := range bodies[*events.Sample](log) {
		if host, _, _ := strings.Cut(sample.Host, " "); sample.Status.Ran() && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	slices.Sort(hosts)
	return hosts
}

func TestSixProcessesTuneAProgram(t *testing.T) {
	t.Parallel()
	const secret = "hunter2-swordfish"
	f := newFixture(t, "src/p.c", strings.Replace(timedByMacro, "10 - SPEED", "10 / SPEED", 1), ".gitignore", "\ufeff.env\r\n*.dat\r", ".honeignore", "!needed.dat", ".env", secret, "needed.dat", "1",
		"hone.toml", `[build]
		command = '[ ! -e .env ]; [ ! -e join.json ]; [ ! -e server ]; [ -e needed.dat ]; [ $speed != 3 ] || { env; echo $API_TOKEN; exit 1; }; cc -DSPEED=$speed src/p.c -o p'
		outputs = ['p']
		params.speed = [1, 2, 3, 5]`+runProgram)
	f.env = append(f.env, "API_TOKEN="+secret)
	d := &deployment{fixture: f, join: filepath.Join(f.dir, "server", "join.json")}
	d.startServer("-v")
	f.must(os.Link(d.join, filepath.Join(f.dir, "join.json")))
	d.startDeciders()
	run := d.launch("client", "tune", "--json", "-v")
	f.await("a word on what is missing", func() bool { return strings.Contains(run.stderr.String(), "waiting for a runner") })
	d.launch("builder", "stage", "compiler")
	worker := d.launch("timer", "stage", "runner", "-v")
	log := d.finish(run)
	f.wantBest(f.result(run), events.Better, "map[speed:5]")

	join, err := jetlog.ReadJoin(d.join)
	f.must(err)
	printed := f.expect(exitDone, "events").stdout.String()
	if all := printed + run.stderr.String() + worker.stderr.String() + d.server.stderr.String(); strings.Contains(all, secret) || strings.Contains(all, join.Key) || !strings.Contains(printed, "[hidden]") {
		t.Error("a secret got out")
	}
	if info, err := os.Stat(d.join); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the join file: %v, %v", info.Mode(), err)
	}

	f.wantText(&f.expect(exitDone, "gc", "--join", d.join).stdout, "Freed 0.0")
	f.await("empty caches", func() bool {
		cached, _ := filepath.Glob(filepath.Join(f.notes, "*/hone/*/cache"))
		return len(cached) == 0
	})
	f.wantText(&f.expect(exitDone, "gc", "--join", d.join).stdout, "Freed 0 MB")
	link, err := (&app{stderr: io.Discard}).connect(t.Context(), d.join, clientPatience)
	f.must(err)
	defer link.Client.Close()
	if head, err := link.Client.Log(f.result(run).Run).Head(t.Context()); err != nil || int(head) < len(log) {
		t.Errorf("of %d events the server has %d, %v", len(log), head, err)
	}
}

func TestHostsOfOneKindShareARunWithoutBias(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", gated(30)+"[hosts]\nlabels = ['gpu']").withHost()
	d := f.serve()
	d.startDeciders()
	d.launch("fast", "stage", "runner", "--label", "gpu")
	d.launch("slow", "stage", "runner", "--label", "gpu")
	d.launch("plain", "stage", "runner")
	d.launch("other", "stage", "runner", "--label", "gpu", "--label", "old")
	d.awaitStages(8)
	run := d.launch("client", "tune", "--json")
	log, result := d.finish(run), f.result(run)
	if f.wantBest(result, events.Better, "map[x:7]"); fmt.Sprintf("%.3f %v", result.Speedup.Estimate, hostsOf(log)) != "2.800 [fast slow]" {
		t.Errorf("got %+v from %v", result.Speedup, hostsOf(log))
	}
}

func TestAnyProcessMayBeLost(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", gated(150)).withHost()
	d := f.serve()
	deciders, worker := d.startDeciders(), d.launch("first", "worker")
	d.awaitStages(6)
	d.launch("spare", "stage", "selector")
	d.awaitStages(7)
	d.awaitStatus("standby")
	run := d.launch("client", "tune", "--json")
	// stuck returns once a run of the program is being held.
	stuck := func() (release func()) {
		f.awaitSamples(len(bodies[*events.Sample](f.log())) + 4)
		release = f.hold()
		f.await("a held run", func() bool {
			log := f.log()
			return strings.Count(f.note("ran"), "\n") > len(bodies[*events.Sample](log)) && len(d.status().Active) > 0
		})
		return release
	}

	release := stuck()
	worker.kill()
	d.awaitStatus("stalled", "a runner for")
	frozen := d.launch("frozen", "worker")
	release()

	release = stuck()
	f.must(frozen.Process.Signal(syscall.SIGSTOP))
	release()
	d.launch("last", "worker")
	f.await("the last worker", func() bool { return slices.Contains(hostsOf(f.log()), "last") })
	f.must(frozen.Process.Signal(syscall.SIGCONT))

	release = stuck()
	deciders[events.Selector].kill()
	deciders[events.Statistician].kill()
	d.launch("spare", "stage", "statistician")
	d.server.kill()
	d.startServer()
	release()

	release = stuck()
	run.kill()
	f.await("the pause", func() bool { return len(d.status().Paused) == 1 })
	release()
	run = d.launch("client", "tune", "--json")
	log := d.finish(run)
	f.wantBest(f.result(run), events.Better, "map[x:7]")
	if !slices.ContainsFunc(bodies[*events.Claim](log), func(c *events.Claim) bool { return c.Lost }) || len(f.result(run).Failures) > 0 || !strings.HasPrefix(f.result(run).Run, "1-") {
		t.Errorf("no job was issued again, or the faults spoiled the run: %+v", f.result(run))
	}
}

func TestAJobThatKillsItsWorkersFails(t *testing.T) {
	t.Parallel()
	// The program's parent is the launcher, whose parent is the worker.
	f := newFixture(t, "hone.toml", printing(`[ $x != 3 ] || kill -9 $(cut -d' ' -f4 /proc/$PPID/stat); echo ok; echo time $((9 - x))`, "params.x = [1, 2, 3]"))
	d := f.serve()
	d.startDeciders()
	for i := range 4 {
		d.launch(fmt.Sprint("host", i), "stage", "runner")
	}
	d.awaitStages(8)
	run := d.launch("client", "tune", "--json")
	d.finish(run)
	if result := f.result(run); result.Best["x"] != 2.0 || !strings.Contains(result.Examples[events.Crashed], "3 workers in a row were lost") {
		t.Errorf("got %+v", result)
	}
}

func TestACompilerThatDiffersIsLeftOut(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", "[build]\ncommand = '[ $HOST != broken ]; echo $x > p'\noutputs = ['p']\nparams.x = { min = 1, max = 12 }\n"+
		printing(`while [ -e "$NOTES/hold" ]; do sleep 0.02; done; echo ok; echo time $((20 - $(cat p)))`, "")).withHost()
	d := f.serve()
	d.startDeciders()
	d.launch("good", "worker")
	release := f.hold()
	run := d.launch("client", "tune", "--json")
	f.await("the baseline", func() bool { return len(bodies[*events.Built](f.log())) > 0 })
	d.launch("broken", "stage", "compiler")
	(&deployment{f.on("flags", "CFLAGS=-ffast-math"), d.join, nil}).launch("flags", "stage", "compiler")
	d.awaitStatus("cannot build the baseline", "such as CFLAGS, differ")
	release()
	d.finish(run)
	if result := f.result(run); result.Best["x"] != 12.0 || len(result.Failures) > 0 {
		t.Errorf("got %+v", result)
	}
}

func TestRunsShareADeployment(t *testing.T) {
	t.Parallel()
	experiment := func(name string) string {
		return printing(`echo `+name+` >> "$NOTES/ran"; while [ -e "$NOTES/hold" ]; do sleep 0.02; done; sleep 0.05; echo ok; echo time $x`, "params.x = { min = 1, max = 40 }")
	}
	first, second := newFixture(t, "hone.toml", experiment("a")), newFixture(t, "hone.toml", experiment("b"))
	d := first.serve()
	d.startDeciders()
	d.launch("shared", "worker")
	release := first.hold()
	a, b := d.launch("client", "tune", "--strategy", "random"), d.launch("client", "tune", "--strategy", "random", second.dir)
	first.await("both runs", func() bool { return len(d.status().Active) == 2 })
	release()
	d.finish(a)
	(&deployment{fixture: second}).finish(b)
	if early := strings.Fields(first.note("ran"))[:50]; strings.Count(strings.Join(early, ""), "a") < 15 || strings.Count(strings.Join(early, ""), "b") < 15 {
		t.Errorf("the worker ran %s", early)
	}
}

func TestThirtyTwoWorkersStartAtOnce(t *testing.T) {
	f := newFixture(t, "hone.toml", gated(40)).withHost()
	d := f.serve("--lease", "20s")
	d.startDeciders()
	for range 32 {
		d.launch("crowded", "stage", "runner")
	}
	d.awaitStages(36)
	run := d.launch("client", "tune", "--json", "--evaluations", "6")
	if log := d.finish(run); strings.Count(f.note("ran"), "\n") != len(bodies[*events.Sample](log)) {
		t.Errorf("%d runs gave %d samples", strings.Count(f.note("ran"), "\n"), len(bodies[*events.Sample](log)))
	}
}

func TestNothingListensWithoutKeysAndTLS(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	d := f.serve("--metrics", "127.0.0.1:0")
	good, err := jetlog.ReadJoin(d.join)
	f.must(err)
	stranger, err := nkeys.CreateUser()
	f.must(err)
	seed, err := stranger.Seed()
	f.must(err)
	for want, join := range map[string]jetlog.Join{
		"Authorization Violation": {URL: good.URL, Certificate: good.Certificate, ServerName: good.ServerName},
		"Authorization":           {URL: good.URL, Certificate: good.Certificate, ServerName: good.ServerName, Key: string(seed)},
		"certificate":             {URL: strings.Replace(good.URL, "tls", "nats", 1), Key: good.Key},
	} {
		f.wantText(&f.expect(exitFailed, "status", "--join", f.writeJoin("bad.json", join)).stderr, want)
	}
	f.wantText(&f.expect(exitFailed, "serve", "--dir", filepath.Dir(d.join)).stderr, "another server is already using")

	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM([]byte(good.Certificate))
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted, ServerName: "hone"}}}
	address := regexp.MustCompile(`https://\S+/metrics`).FindString(d.server.stderr.String())
	for token, want := range map[string]string{"": "bearer token", good.Key: "bearer token", f.note("server/metrics.token"): `hone_runs{state="finished"} 0`} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		f.must(err)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := client.Do(request)
		f.must(err)
		if body, _ := io.ReadAll(response.Body); response.Body.Close() != nil || !strings.Contains(string(body), want) {
			t.Errorf("%q is missing from %s", want, body)
		}
	}
}

// freeAddress is on a loopback address of its own, so that no other test takes its port.
func freeAddress(f *fixture) string {
	listener, err := net.Listen("tcp", "127.0.0.2:0")
	f.must(err)
	f.must(listener.Close())
	return listener.Addr().String()
}

func TestOwnClusterSurvivesALostServer(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "hone.toml", gated(40)).withHost()
	d, configs := f.ownCluster([3]string{freeAddress(f), freeAddress(f), freeAddress(f)}, [3]string{freeAddress(f), freeAddress(f), freeAddress(f)})
	var nodes []*call
	for _, config := range configs {
		nodes = append(nodes, f.start("nats-server", config))
	}
	f.await("a leader", func() bool {
		return slices.ContainsFunc(nodes, func(node *call) bool { return strings.Contains(node.stderr.String(), "new metadata leader") })
	})
	d.startDeciders()
	d.launch("first", "worker")
	run := d.launch("client", "tune", "--json")
	f.awaitSamples(10)
	leader := slices.IndexFunc(nodes, func(node *call) bool {
		return strings.Contains(node.stderr.String(), "new stream leader for '$G > hone-run")
	})
	nodes[max(leader, 0)].kill()
	d.finish(run)
	f.wantBest(f.result(run), events.Better, "map[x:7]")
}

func TestAnOldServerIsRefusedByName(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	f.must(err)
	defer func() { _ = listener.Close() }()
	go func() {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		_, _ = io.WriteString(connection, `INFO {"version":"2.9.10","proto":1,"headers":true,"max_payload":1048576}`+"\r\n")
		for lines := bufio.NewScanner(connection); lines.Scan(); {
			if lines.Text() == "PING" {
				_, _ = io.WriteString(connection, "PONG\r\n")
			}
		}
	}()
	refusal := &f.expect(exitFailed, "status", "--join", f.writeJoin("old.json", jetlog.Join{URL: "nats://me:open-sesame@" + listener.Addr().String()})).stderr
	if f.wantText(refusal, "nats-server 2.9.10 is too old"); strings.Contains(refusal.String(), "open-sesame") {
		t.Error("the password was shown")
	}
}
