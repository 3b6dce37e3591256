package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"hone/events"
	"hone/events/jetlog"
	"hone/stages/fleet"
)

// A deployment is real processes around a real server.
type deployment struct {
	*fixture
	join   string
	server *call
}

// serve starts a server with a short lease.
func (f *fixture) serve(args ...string) *deployment {
	d := &deployment{fixture: f, join: filepath.Join(f.notes, "server", "join.json")}
	d.startServer(args...)
	return d
}

func (d *deployment) startServer(args ...string) {
	server := d.start(append([]string{"serve", "--dir", filepath.Dir(d.join), "--lease", "2s"}, args...)...)
	d.server = server
	d.await("the server", func() bool { return strings.Contains(server.stderr.String(), "serving on") })
}

// launch starts a command that joins the deployment from a host of its own.
func (d *deployment) launch(host string, args ...string) *call {
	return d.on(host, "XDG_CACHE_HOME="+filepath.Join(d.notes, host), "HOST="+host).start(append(args, "--join", d.join)...)
}

func (d *deployment) startDeciders() map[events.Stage]*call {
	deciders := map[events.Stage]*call{}
	for _, stage := range events.DecidingStages {
		deciders[stage] = d.launch("head", "stage", string(stage))
	}
	return deciders
}

func (d *deployment) status() fleet.Status {
	var status fleet.Status
	d.must(json.Unmarshal([]byte(d.expect(exitDone, "status", "--json", "--join", d.join).stdout.String()), &status))
	return status
}

// poll is await for a question that starts a process, and so is asked less often.
func (d *deployment) poll(what string, happened func() bool) {
	d.Helper()
	d.await(what, func() bool {
		time.Sleep(50 * time.Millisecond)
		return happened()
	})
}

func (d *deployment) awaitStages(count int) {
	d.Helper()
	d.poll(fmt.Sprint(count, " stages"), func() bool { return len(d.status().Stages) == count })
}

func (d *deployment) awaitStatus(parts ...string) {
	d.Helper()
	d.poll(fmt.Sprintf("the status %q", parts), func() bool {
		status := d.expect(exitDone, "status", "--join", d.join).stdout.String()
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(status, part) })
	})
}

// finish waits for a run, and checks that it replays and that no slot counts twice.
func (d *deployment) finish(run *call) (log []events.Event) {
	d.Helper()
	d.await("the run's end", func() bool { return run.stdout.Len() > 0 || strings.Contains(run.stderr.String(), "hone: ") })
	if run.status() != exitDone {
		d.Fatal(&run.stderr)
	}
	d.expect(exitDone, "replay")
	stored := map[string]bool{}
	for _, e := range d.log() {
		name := fmt.Sprint(e.Stage(), e.Body.Kind(), e.Key())
		if stored[name] {
			d.Errorf("%s is stored twice", name)
		}
		stored[name], log = true, append(log, e)
	}
	return log
}

func (f *fixture) writeJoin(name string, join jetlog.Join) string {
	text, err := json.Marshal(join)
	f.must(err)
	path := filepath.Join(f.notes, name)
	f.must(os.WriteFile(path, text, 0o600))
	return path
}

// runOwnServer stands in for a user's nats-server, given its configuration file.
func runOwnServer(config string) {
	options, err := server.ProcessConfigFile(config)
	if err != nil {
		panic(err)
	}
	own, err := server.NewServer(options)
	if err != nil {
		panic(err)
	}
	own.ConfigureLogger()
	own.Start()
	signal.Ignore(syscall.SIGPIPE)
	own.WaitForShutdown()
	os.Exit(0)
}

// ownCluster writes the configurations of a three-node cluster with a password
// and TLS, and a join file for it. Each address is a host with its port for
// clients, and the matching route one with its port for the other nodes.
func (f *fixture) ownCluster(addresses, routes [3]string) (d *deployment, configs [3]string) {
	f.serve().server.kill() // for its certificate
	keys := filepath.Join(f.notes, "server")
	for i := range configs {
		configs[i] = filepath.Join(f.notes, fmt.Sprint("node", i, ".conf"))
		f.must(os.WriteFile(configs[i], fmt.Appendf(nil, `server_name: node%d
			listen: %q
			jetstream { store_dir: %q, sync_interval: always }
			authorization { user: tuner, password: open-sesame, timeout: 10 }
			tls { cert_file: %q, key_file: %[4]q, timeout: 10 }
			cluster { name: own, listen: %q, routes: ["nats://%s"] }`,
			i, addresses[i], configs[i]+".store", filepath.Join(keys, "server.key"), routes[i], strings.Join(routes[:], `", "nats://`)), 0o600))
	}
	join := f.writeJoin("own.json", jetlog.Join{
		URL: "tls://" + strings.Join(addresses[:], ",tls://"), User: "tuner", Password: "open-sesame",
		CAFile: "server/certificate.pem", ServerName: "hone", Replicas: 3, LeaseSeconds: 2,
	})
	return &deployment{fixture: f, join: join}, configs
}
