package rlbot

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"slices"
	"sync"

	"github.com/dugout-bots/dugout/host/rlbot/internal/flat"
)

// DefaultAddress is where RLBot's clients look if they are told nothing.
const DefaultAddress = "127.0.0.1:23234"

const maxConnections = 64

// Runner starts and stops matches for a match runner. Calls never overlap.
type Runner interface {
	// Start must call Server.Attach, after closing any earlier session.
	Start(*Match) error
	Stop(shutDown bool)
}

// Server is one listening port, which serves one match at a time: nothing in the protocol names a lobby.
type Server struct {
	listener net.Listener
	log      *slog.Logger
	done     sync.WaitGroup

	running     sync.Mutex // held through a runner's request
	runner      Runner
	runCommands bool

	mu          sync.Mutex
	b           flat.Builder
	connections []*connection
	session     *Session
	requester   *connection // the runner whose request is in hand
	frames      int64       // of earlier sessions
	closed      bool
}

// Listen opens a port. Nobody is served before Serve.
func Listen(address string, log *slog.Logger) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("listening for RLBot: %w", err)
	}
	return &Server{listener: listener, log: log, b: flat.NewBuilder()}, nil
}

// Addr returns the address that it listens on.
func (s *Server) Addr() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// Serve accepts clients until Close. With a nil runner, requests to start and
// stop are refused. runCommands lets a request start its agents' commands.
func (s *Server) Serve(runner Runner, runCommands bool) {
	s.runner, s.runCommands = runner, runCommands
	s.done.Go(func() {
		for {
			socket, err := s.listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err == nil {
				s.admit(socket)
			}
		}
	})
}

func (s *Server) admit(socket net.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || len(s.connections) >= maxConnections {
		s.log.Warn("RLBot client refused", "from", socket.RemoteAddr().String(), "limit", maxConnections)
		_ = socket.Close()
		return
	}
	c := &connection{socket: socket, outbox: outbox{wake: make(chan struct{}, 1)}}
	s.connections = append(s.connections, c)
	s.done.Go(c.write)
	s.done.Go(func() {
		err := c.read(func(tag byte, body flat.Table, reader *flat.Reader) error { return s.handle(c, tag, body, reader) })
		if _, ordinary := errors.AsType[*net.OpError](err); !errors.Is(err, io.EOF) && !ordinary {
			s.log.Warn("RLBot client disconnected", "from", socket.RemoteAddr().String(), "cause", err)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.dismiss(c)
		s.connections = slices.DeleteFunc(s.connections, func(other *connection) bool { return other == c })
	})
}

// dismiss frees the connection's seats at once, and closes it. Clients do not all close on the signal.
func (s *Server) dismiss(c *connection) {
	for _, p := range c.places {
		p.vacate()
	}
	c.places, c.ready, c.agentID, c.greeted, c.canvas = nil, false, "", true, canvas{}
	c.hangUp(s.b.AppendFrame(nil, sendDisconnect, s.b.Object(0, func() {})))
}

// Close disconnects everyone. Close the session first.
func (s *Server) Close() {
	_ = s.listener.Close()
	s.mu.Lock()
	s.closed = true
	for _, c := range s.connections {
		s.dismiss(c)
	}
	s.mu.Unlock()
	s.done.Wait()
}

// greet answers a connection's settings, as soon as there is a match.
func (s *Server) greet(c *connection) {
	session := s.session
	if session == nil || !c.introduced || c.greeted {
		return
	}
	c.greeted, c.rendering = true, session.match.rendering == renderingOn
	if c.agentID != "" {
		if c.places = session.claim(c); len(c.places) == 0 {
			s.log.Warn("RLBot agent has no free seat", "agent_id", c.agentID, "free", session.freeIDs())
			s.dismiss(c)
			return
		}
	}
	frames := appendFieldInfo(appendMatch(nil, s.b, &session.match), s.b)
	if len(c.places) > 0 {
		frames = appendTeamInfo(frames, s.b, c.places)
	}
	c.send(frames)
	session.signal()
}
