package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"hone/events"
	"hone/replay"
	"hone/runner/hostlock"
	"hone/stages/project"
)

// asHone makes the test binary act as the hone command, so that tests can
// signal and kill real processes.
const asHone = "HONE_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asHone) != "" {
		if len(os.Args) == 3 && os.Args[1] == "nats-server" {
			runOwnServer(os.Args[2])
		}
		main()
	}
	os.Exit(m.Run())
}

// A fixture is a project folder, on a host of its own.
type fixture struct {
	testing.TB
	dir string
	// notes is a folder outside the project, which commands know as $NOTES.
	notes string
	env   []string
}

// newFixture takes file names, each followed by its content.
func newFixture(t testing.TB, files ...string) *fixture {
	t.Helper()
	f := &fixture{TB: t, dir: filepath.Join(t.TempDir(), "my projét"), notes: t.TempDir()}
	f.env = append(os.Environ(), asHone+"=1", hostlock.HostVariable+"=test "+t.Name(), "NOTES="+f.notes, "GORACE=atexit_sleep_ms=0")
	f.must(os.Mkdir(f.dir, 0o755))
	for i := 0; i < len(files); i += 2 {
		f.write(files[i], files[i+1])
	}
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(name, content string) {
	f.Helper()
	path := filepath.Join(f.dir, name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o755))
	f.must(os.WriteFile(path, []byte(content), 0o644))
}

// note returns what commands wrote to $NOTES/name.
func (f *fixture) note(name string) string {
	text, _ := os.ReadFile(filepath.Join(f.notes, name))
	return string(text)
}

// A call is one run of the command.
type call struct {
	*exec.Cmd
	stdout, stderr output
}

// An output can be read while its process writes it.
type output struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (o *output) Write(data []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.text.String()
}

func (o *output) Len() int { return len(o.String()) }

func (f *fixture) start(args ...string) *call {
	f.Helper()
	return f.startProgram(f.self(), args...)
}

func (f *fixture) self() string {
	self, err := os.Executable()
	f.must(err)
	return self
}

// on returns the fixture as another host sees it.
func (f *fixture) on(host string, env ...string) *fixture {
	other := *f
	other.env = slices.Concat(f.env, []string{hostlock.HostVariable + "=" + host + " " + f.Name()}, env)
	return &other
}

func (f *fixture) startProgram(program string, args ...string) *call {
	f.Helper()
	c := &call{Cmd: exec.Command(program, args...)}
	c.Dir, c.Env, c.Stdout, c.Stderr = f.dir, f.env, &c.stdout, &c.stderr
	f.must(c.Start())
	f.Cleanup(func() {
		// A process that is killed never gets to report a race by its exit status.
		if c.kill(); strings.Contains(c.stderr.String(), "DATA RACE") {
			f.Error(&c.stderr)
		}
	})
	return c
}

func (c *call) status() int {
	_ = c.Wait()
	return c.ProcessState.ExitCode()
}

func (c *call) kill() {
	_ = c.Process.Signal(syscall.SIGKILL)
	_ = c.Wait()
}

func (f *fixture) expect(status int, args ...string) *call {
	f.Helper()
	c := f.start(args...)
	if got := c.status(); got != status {
		f.Fatalf("hone %q: exit status %d, want %d\n%s%s", args, got, status, &c.stdout, &c.stderr)
	}
	return c
}

func (f *fixture) result(c *call) replay.Result {
	f.Helper()
	var result replay.Result
	if err := json.Unmarshal([]byte(c.stdout.String()), &result); err != nil {
		f.Fatalf("%v\n%s%s", err, &c.stdout, &c.stderr)
	}
	return result
}

// tune runs to the end, and checks that the run replays.
func (f *fixture) tune(args ...string) replay.Result {
	f.Helper()
	result := f.result(f.expect(exitDone, append([]string{"tune", "--json"}, args...)...))
	f.expect(exitDone, "replay")
	return result
}

func (f *fixture) wantBest(result replay.Result, verdict events.Outcome, best string) {
	f.Helper()
	if result.Verdict != verdict || fmt.Sprint(result.Best) != best {
		f.Errorf("got %+v, want %s with %s", result, verdict, best)
	}
}

func (f *fixture) wantText(text fmt.Stringer, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(text.String(), part) {
			f.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// log returns the events of the latest run, if there is one.
func (f *fixture) log() []events.Event {
	f.Helper()
	var log []events.Event
	if run, err := project.Locate(f.dir); err == nil {
		f.must(run.Read(func(e events.Event) error { log = append(log, e); return nil }))
	}
	return log
}

func bodies[T events.Body](log []events.Event) []T {
	var found []T
	for _, e := range log {
		if body, is := e.Body.(T); is {
			found = append(found, body)
		}
	}
	return found
}

func (f *fixture) await(what string, happened func() bool) {
	f.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (f *fixture) awaitSamples(count int) {
	f.Helper()
	f.await("samples", func() bool { return len(bodies[*events.Sample](f.log())) >= count })
}

// needs skips a test whose tool is optional, except in CI, which installs them all.
func needs(t testing.TB, tool string) {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is not installed", tool)
	}
}

// skipIfShort leaves out of the race detector's run a test that is mostly
// arithmetic, or that takes the same paths through hone as others do.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow, and has no concurrency of its own")
	}
}

// printing returns an experiment with no build, whose script prints its own time.
func printing(script, rest string) string {
	return "[run]\ncommand = '''" + script + "'''\nmetric = 'time (\\S+)'\n" + rest
}
