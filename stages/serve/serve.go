// Package serve runs the server of a deployment.
//
// Whoever can connect can run commands on every worker, so nothing listens
// without TLS and a generated key, not on loopback either.
package serve

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"go.uber.org/zap"

	"hone/events/jetlog"
	"hone/stages/fleet"
	"hone/stages/project"
)

// Options describe a server.
type Options struct {
	// Dir holds the store, the keys and the join file.
	Dir string
	// Listen is HOST:PORT, where port 0 is any free one at first, and the same
	// one at each later start. Advertise is the host that the join file names.
	Listen, Advertise string
	// Metrics is the HOST:PORT for Prometheus, or empty for none.
	Metrics string
	Lease   time.Duration
	Logger  *zap.Logger
	// Notify tells the user where things are.
	Notify func(string)
}

// Run serves until ctx ends.
func Run(ctx context.Context, o Options) error {
	listener, err := parseListen(o.Listen)
	if err != nil {
		return err
	}
	if err := project.MakePrivate(o.Dir); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(o.Dir, "lock"))
	if free, err := lock.TryLock(); err != nil {
		return err
	} else if !free {
		return fmt.Errorf("another server is already using %s; stop it, or give this one another --dir", o.Dir)
	}
	defer func() { _ = lock.Unlock() }()
	k, err := loadKeys(o.Dir)
	if err != nil {
		return err
	}
	joinPath := filepath.Join(o.Dir, "join.json")
	if earlier, err := jetlog.ReadJoin(joinPath); err == nil && listener.Port == 0 {
		_, port, _ := net.SplitHostPort(earlier.URL[min(len(scheme), len(earlier.URL)):])
		listener.Port, _ = strconv.Atoi(port) // an edited file gives a new port
	}
	listener.TLS, listener.Key = k.tls, k.client
	server, err := jetlog.Embed(filepath.Join(o.Dir, "store"), listener, o.Logger)
	if err != nil {
		return err
	}
	defer server.Close()

	join := jetlog.Join{
		URL:         scheme + net.JoinHostPort(cmp.Or(o.Advertise, reachableName(listener.Host)), strconv.Itoa(server.Port())),
		Certificate: string(k.certificate), ServerName: serverName, Key: k.clientSeed, LeaseSeconds: o.Lease.Seconds(),
	}
	if o.Metrics != "" {
		address, stop, err := serveMetrics(o.Metrics, k, server, fleet.Link{Client: server.Client, Lease: o.Lease, Logger: o.Logger})
		if err != nil {
			return err
		}
		defer stop()
		o.Notify(fmt.Sprintf("metrics are at https://%s/metrics, for the bearer of %s", address, filepath.Join(o.Dir, "metrics.token")))
	}
	text, _ := json.MarshalIndent(join, "", "  ") // it holds only text and numbers
	if err := writePrivate(joinPath, append(text, '\n')); err != nil {
		return err
	}
	o.Notify(fmt.Sprintf("serving on %s; %s lets its holder run commands on every worker, so keep it private", join.URL, joinPath))
	<-ctx.Done()
	return ctx.Err()
}

const scheme = "tls://"

func parseListen(address string) (*jetlog.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	number, portErr := strconv.ParseUint(port, 10, 16)
	if err != nil || portErr != nil {
		return nil, fmt.Errorf("cannot listen on %q; give HOST:PORT, such as 0.0.0.0:4222", address)
	}
	return &jetlog.Listener{Host: cmp.Or(host, "0.0.0.0"), Port: int(number)}, nil
}

// reachableName replaces "every interface" with the host's name.
func reachableName(host string) string {
	if name, err := os.Hostname(); err == nil && net.ParseIP(host).IsUnspecified() {
		return name
	}
	return host
}
