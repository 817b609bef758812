package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/dugout-bots/dugout/host/ladder"
	"github.com/dugout-bots/dugout/host/match"
)

const (
	maxMessageBytes = 1024
	pingInterval    = time.Second
	// A client is dropped once a ping has gone unanswered for this many intervals.
	maxUnansweredIntervals = 5
)

// message is anything that a page sends.
type message struct {
	Type string `json:"type"`

	// join
	Name   string `json:"name"`
	Key    string `json:"key"`
	Ticket string `json:"ticket"`
	seatChoice
	ladder.Player

	// input
	Throttle  float32 `json:"throttle"`
	Steer     float32 `json:"steer"`
	Pitch     float32 `json:"pitch"`
	Yaw       float32 `json:"yaw"`
	Roll      float32 `json:"roll"`
	Jump      bool    `json:"jump"`
	Boost     bool    `json:"boost"`
	Handbrake bool    `json:"handbrake"`
	Ability   uint8   `json:"ability"`

	// seek and speed, in a replay
	Tick  int64   `json:"tick"`
	Speed float64 `json:"speed"`
}

// notice is a message to a page that has no state in it.
type notice struct {
	Type  string `json:"type"`
	Error string `json:"error,omitempty"`
	Seat  *int   `json:"seat,omitempty"`
	Key   string `json:"key,omitempty"`
}

// source is what a socket carries: a lobby or a replay. Calls never overlap.
type source interface {
	hear(*socket, *message) error
	// sendFrame is called 60 times a second, and returns false when there is no more to send.
	sendFrame(to *socket, count int) bool
	// end is called as soon as the client has gone, even during sendFrame.
	end()
}

type socket struct {
	ctx   context.Context
	conn  *websocket.Conn
	flood *floodLimit
}

// send needs no queue, so a slow client holds no memory. A failure closes the
// connection, and so does keepAlive, if the client takes nothing.
func send[T any](s *socket, value T) {
	if err := wsjson.Write(s.ctx, s.conn, value); err != nil {
		_ = s.conn.CloseNow()
	}
}

func (s *Server) stream(w http.ResponseWriter, r *http.Request, shown source) error {
	defer s.viewers.Add(-1)
	viewers := s.viewers.Add(1)
	if viewers > maxViewers {
		return refuse(http.StatusServiceUnavailable, fmt.Sprintf("the server has its limit of %d viewers", maxViewers))
	}
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // guard has checked the origin
	if err != nil {
		return nil // Accept has answered
	}
	conn.SetReadLimit(maxMessageBytes)
	ctx, cancel := context.WithCancel(context.Background())
	to := &socket{ctx, conn, newFloodLimit()}
	var turn sync.Mutex
	var helpers sync.WaitGroup
	helpers.Go(func() {
		defer cancel()
		defer shown.end()
		to.listen(func(m *message) error {
			turn.Lock()
			defer turn.Unlock()
			return shown.hear(to, m)
		})
	})
	helpers.Go(to.keepAlive)
	defer helpers.Wait()

	ticker := time.NewTicker(match.FrameTime)
	defer ticker.Stop()
	for count, going := 0, true; going; count++ {
		to.flood.noteAwake()
		turn.Lock()
		going = shown.sendFrame(to, count)
		turn.Unlock()
		select {
		case <-ticker.C:
		case <-ctx.Done():
			going = false
		case <-s.stopping:
			going = false
		}
	}
	_ = conn.Close(websocket.StatusGoingAway, "closed")
	return nil
}

func (s *socket) listen(hear func(*message) error) {
	for {
		_, data, err := s.conn.Read(context.Background())
		if err != nil {
			return
		}
		allowed := s.flood.take()
		if !allowed {
			_ = s.conn.Close(websocket.StatusPolicyViolation, fmt.Sprintf("more than %d messages a second", messagesPerSecond))
			return
		}
		var m message
		err = json.Unmarshal(data, &m)
		if err == nil {
			err = hear(&m)
		}
		if err != nil {
			send(s, notice{Type: "error", Error: err.Error()})
		}
	}
}

// keepAlive counts a ticker's intervals and sets no deadline, which would pass while the server itself is paused.
func (s *socket) keepAlive() {
	ticker := time.NewTicker(pingInterval)
	defer ticker.Stop()
	answered, unanswered := make(chan error, 1), 0
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-answered:
			unanswered = 0
		case <-ticker.C:
			switch unanswered {
			case 0:
				go func() { answered <- s.conn.Ping(s.ctx) }()
			case maxUnansweredIntervals:
				_ = s.conn.CloseNow()
			}
			unanswered++
		}
	}
}
