package jetlog

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"
	"go.uber.org/zap"
)

// A Server is a JetStream server inside this process.
type Server struct {
	// Client is connected to it without a socket.
	Client *Client
	server *server.Server
}

// A Listener opens a server to the network.
type Listener struct {
	Host string
	// Port 0 takes any free one.
	Port int
	TLS  *tls.Config
	// Key is the only one that is let in.
	Key nkeys.KeyPair
}

// Embed starts a server that stores in dir. Without a listener it opens no
// socket. The store has no lock of its own and two servers would destroy it,
// so the caller must hold one.
func Embed(dir string, listener *Listener, logger *zap.Logger) (*Server, error) {
	options := &server.Options{
		ServerName: "hone",
		JetStream:  true,
		StoreDir:   dir,
		DontListen: listener == nil,
		// Its own handler would exit with status 0 before our clean-up.
		NoSigs: true,
		// By default an acknowledged event reaches the disk within two minutes.
		SyncAlways: true,
		// The default, a share of the free space, can be less than what is stored.
		JetStreamMaxStore:  math.MaxInt64 / 2,
		JetStreamMaxMemory: 64 << 20,
	}
	// Without pings, a process that was suspended finds its connection alive.
	access := []nats.Option{nats.Timeout(time.Minute), nats.PingInterval(-1)}
	if listener != nil {
		public, err := listener.Key.PublicKey()
		if err != nil {
			return nil, err
		}
		options.Host, options.Port = listener.Host, cmp.Or(listener.Port, server.RANDOM_PORT)
		options.TLSConfig, options.TLSTimeout, options.AuthTimeout = listener.TLS, 10, 10
		options.Nkeys = []*server.NkeyUser{{Nkey: public}}
		access = append(access, nats.Nkey(public, listener.Key.Sign))
	}
	embedded, err := server.NewServer(options)
	if err != nil {
		return nil, fmt.Errorf("set up the event store: %w", err)
	}
	relay := &logRelay{logger: logger.Named("nats").Sugar(), fatal: make(chan string, 1)}
	embedded.SetLogger(relay, false, false)
	s := &Server{server: embedded}
	embedded.Start()
	select {
	case message := <-relay.fatal:
		err = errors.New(message)
	default:
		err = s.connect(access, logger)
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("start the server for %s: %w", dir, err)
	}
	return s, nil
}

func (s *Server) connect(access []nats.Option, logger *zap.Logger) error {
	if !s.server.ReadyForConnections(time.Minute) {
		return errors.New("it is not ready after a minute")
	}
	connection, err := nats.Connect("", append(access, nats.InProcessServer(s.server))...)
	if err == nil {
		s.Client, err = newClient(connection, logger)
	}
	return err
}

// Port returns the port that the server listens on.
func (s *Server) Port() int { return s.server.Addr().(*net.TCPAddr).Port }

// Usage returns the number of connections, and the messages and bytes stored.
func (s *Server) Usage() (connections int, messages, bytes uint64) {
	if info, err := s.server.Jsz(nil); err == nil {
		messages, bytes = info.Messages, info.Bytes
	}
	return s.server.NumClients(), messages, bytes
}

// Close stops the server and waits until its files are closed.
func (s *Server) Close() {
	if s.Client != nil {
		s.Client.Close()
	}
	s.server.Shutdown()
	s.server.WaitForShutdown()
}

// logRelay passes the server's log to zap. All of it is detail: a fault that
// matters also fails a call of ours, and is explained there.
type logRelay struct {
	logger *zap.SugaredLogger
	fatal  chan string
}

func (r *logRelay) Noticef(format string, v ...any) { r.logger.Debugf(format, v...) }
func (r *logRelay) Debugf(format string, v ...any)  { r.logger.Debugf(format, v...) }
func (r *logRelay) Tracef(format string, v ...any)  { r.logger.Debugf(format, v...) }
func (r *logRelay) Warnf(format string, v ...any)   { r.logger.Infof(format, v...) }
func (r *logRelay) Errorf(format string, v ...any)  { r.logger.Infof(format, v...) }

func (r *logRelay) Fatalf(format string, v ...any) {
	r.logger.Infof(format, v...)
	select {
	case r.fatal <- fmt.Sprintf(format, v...):
	default:
	}
}
