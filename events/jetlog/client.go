package jetlog

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"
	"golang.org/x/mod/semver"
)

const (
	// oldestServer is the first release that honours a fence on a wildcard
	// subject. Older ones ignore it without a word.
	oldestServer = "2.11.0"
	// localTimeout bounds a call to an embedded server, which answers none
	// when its disk is full.
	localTimeout = 20 * time.Second
	// remoteTimeout bounds a first attempt over the network.
	remoteTimeout = 2 * time.Second
)

// A Client is a connection to JetStream.
type Client struct {
	Conn      *nats.Conn
	jetStream jetstream.JetStream
	logger    *zap.Logger
	// remote is set when the server may be lost and come back.
	remote   bool
	replicas int
}

func newClient(connection *nats.Conn, logger *zap.Logger) (*Client, error) {
	jetStream, err := jetstream.New(connection)
	return &Client{Conn: connection, jetStream: jetStream, logger: logger}, err
}

// Connect joins the server or cluster that the file names. It waits for one
// that is not up yet until ctx ends, and reconnects for good afterwards.
func Connect(ctx context.Context, join *Join, logger *zap.Logger) (*Client, error) {
	options, err := join.options()
	if err != nil {
		return nil, err
	}
	options = append(options,
		nats.Name("hone"), nats.Timeout(10*time.Second), nats.MaxReconnects(-1), nats.ReconnectWait(200*time.Millisecond), nats.ReconnectJitter(100*time.Millisecond, 100*time.Millisecond),
		// What could not be sent is sent again by its caller, or is stale by then.
		nats.ReconnectBufSize(-1),
		nats.PingInterval(join.Lease()/2),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { logger.Warn("the server reports", zap.Error(err)) }),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				logger.Warn("lost the server; reconnecting", zap.Error(err))
			}
		}),
	)
	connection, err := nats.Connect(join.URL, options...)
	for unreachable(err) && pause(ctx, 200*time.Millisecond) {
		connection, err = nats.Connect(join.URL, options...)
	}
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w; see that the server runs, and that the join file is the one for it", join.Address(), err)
	}
	client, err := newClient(connection, logger)
	client.remote, client.replicas = true, join.Replicas
	if err == nil {
		err = client.checkServer(ctx)
	}
	if err != nil {
		connection.Close()
		return nil, fmt.Errorf("the server at %s: %w", join.Address(), err)
	}
	return client, nil
}

func unreachable(err error) bool {
	dial := (*net.OpError)(nil)
	return errors.Is(err, nats.ErrNoServers) || errors.As(err, &dial) && dial.Op == "dial"
}

func (c *Client) checkServer(ctx context.Context) error {
	if version := c.Conn.ConnectedServerVersion(); version != "" && semver.Compare("v"+version, "v"+oldestServer) < 0 {
		return fmt.Errorf("nats-server %s is too old to keep two stages from taking the same step; use %s or later", version, oldestServer)
	}
	brief, cancel := context.WithTimeout(ctx, remoteTimeout)
	defer cancel()
	// Any other error is a cluster that is still choosing its leader.
	if _, err := c.jetStream.AccountInfo(brief); errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return errors.New("it has no JetStream for this account; start it with -js")
	}
	return nil
}

// Close sends what is pending and ends the connection.
func (c *Client) Close() {
	_ = c.Conn.FlushTimeout(300 * time.Millisecond) // the server may be gone
	c.Conn.Close()
}

// try makes a call that is safe to repeat. Over a network it repeats the call,
// with ever more patience, until the server gives an answer or ctx ends.
func (c *Client) try(ctx context.Context, what string, call func(context.Context) error) error {
	return c.transfer(ctx, what, 0, call)
}

// transfer is try for a call that moves so many bytes.
func (c *Client) transfer(ctx context.Context, what string, bytes int64, call func(context.Context) error) error {
	const slowestBytesPerSecond = 2 << 20
	timeout := remoteTimeout + time.Duration(bytes/slowestBytesPerSecond)*time.Second
	if !c.remote {
		timeout = localTimeout
	}
	for wait := 5 * time.Millisecond; ; wait = min(2*wait, time.Second) {
		attempt, cancel := context.WithTimeout(ctx, timeout)
		err := call(attempt)
		timedOut := attempt.Err() != nil
		cancel()
		if err == nil {
			return nil
		}
		if !c.remote || isFinal(err) || c.Conn.IsClosed() {
			return fmt.Errorf("%s: %w", what, err)
		}
		if timedOut {
			timeout += timeout / 2
		}
		c.logger.Info("trying again to "+what, zap.Error(err))
		if !pause(ctx, wait) {
			return fmt.Errorf("%s: %w (last: %v)", what, ctx.Err(), err)
		}
	}
}

// isFinal reports whether the server has refused for a reason that will last.
func isFinal(err error) bool {
	// A cluster gives this code while a rival's event is in flight, and may yet lose that.
	if hasCode(err, jetstream.JSErrCodeStreamWrongLastSequenceConstant) {
		return false
	}
	const notClustered, overStorageLimit jetstream.ErrorCode = 10074, 10047
	refusal := (*jetstream.APIError)(nil)
	return errors.As(err, &refusal) && refusal.Code < 500 && refusal.Code != 429 ||
		hasCode(err, notClustered) || hasCode(err, overStorageLimit) ||
		errors.Is(err, nats.ErrMaxPayload) || errors.Is(err, jetstream.ErrBucketNotFound) || errors.As(err, new(localError))
}

// A localError is a fault of this host, which asking the server again cannot mend.
type localError struct{ error }

func (e localError) Unwrap() error { return e.error }

func hasCode(err error, code jetstream.ErrorCode) bool {
	refusal := (*jetstream.APIError)(nil)
	return errors.As(err, &refusal) && refusal.ErrorCode == code
}

// pause reports whether ctx outlasted the wait.
func pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}
