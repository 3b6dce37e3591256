package jetlog

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/zap"
)

// A Server is a JetStream server inside this process. It opens no socket.
type Server struct {
	JetStream  jetstream.JetStream
	server     *server.Server
	connection *nats.Conn
}

// Embed starts a server that stores in dir. The store has no lock of its own
// and two servers would destroy it, so the caller must hold one.
func Embed(dir string, logger *zap.Logger) (*Server, error) {
	embedded, err := server.NewServer(&server.Options{
		ServerName: "hone",
		JetStream:  true,
		StoreDir:   dir,
		DontListen: true,
		// Its own handler would exit with status 0 before our clean-up.
		NoSigs: true,
		// By default an acknowledged event reaches the disk within two minutes.
		SyncAlways: true,
		// The default, a share of the free space, can be less than what is stored.
		JetStreamMaxStore:  math.MaxInt64 / 2,
		JetStreamMaxMemory: 64 << 20,
	})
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
		err = s.connect()
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("start the event store in %s: %w", dir, err)
	}
	return s, nil
}

func (s *Server) connect() (err error) {
	if !s.server.ReadyForConnections(time.Minute) {
		return errors.New("it is not ready after a minute")
	}
	// Without pings, a process that was suspended finds its connection alive.
	s.connection, err = nats.Connect("", nats.InProcessServer(s.server), nats.Timeout(time.Minute), nats.PingInterval(-1))
	if err == nil {
		s.JetStream, err = jetstream.New(s.connection)
	}
	return err
}

// Close stops the server and waits until its files are closed.
func (s *Server) Close() {
	if s.connection != nil {
		s.connection.Close()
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
