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
	"golang.org/x/time/rate"

	"github.com/dugout-bots/dugout/host/ladder"
	"github.com/dugout-bots/dugout/host/match"
)

const (
	maxMessageBytes   = 1024
	messagesPerSecond = 240
	// A client that does not take a message, or answer a ping, in this time is dropped.
	stallLimit   = 5 * time.Second
	pingInterval = 2 * time.Second
)

// message is anything that a page sends.
type message struct {
	Type string `json:"type"`

	// join
	Name string `json:"name"`
	Key  string `json:"key"`
	Seat *int   `json:"seat"`
	Team string `json:"team"`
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

// show is what a socket carries: a lobby or a replay. Calls never overlap.
type show interface {
	hear(*socket, *message) error
	// beat is called 60 times a second, and returns false when the show is over.
	beat(to *socket, count int) bool
	// end is called as soon as the client has gone, even during a beat.
	end()
}

type socket struct {
	ctx  context.Context
	conn *websocket.Conn
}

// send needs no queue, so a slow client holds no memory. A failure closes the connection.
func send[T any](s *socket, value T) {
	ctx, cancel := context.WithTimeout(s.ctx, stallLimit)
	defer cancel()
	if wsjson.Write(ctx, s.conn, value) != nil {
		_ = s.conn.CloseNow()
	}
}

func (s *Server) stream(w http.ResponseWriter, r *http.Request, shown show) error {
	defer s.viewers.Add(-1)
	if s.viewers.Add(1) > maxViewers {
		return refuse(http.StatusServiceUnavailable, fmt.Sprintf("the server has its limit of %d viewers", maxViewers))
	}
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // guard has checked the origin
	if err != nil {
		return nil // Accept has answered
	}
	conn.SetReadLimit(maxMessageBytes)
	ctx, cancel := context.WithCancel(context.Background())
	to := &socket{ctx, conn}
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
		turn.Lock()
		going = shown.beat(to, count)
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
	limit := rate.NewLimiter(messagesPerSecond, 2*messagesPerSecond)
	for {
		_, data, err := s.conn.Read(context.Background())
		if err != nil {
			return
		}
		if !limit.Allow() {
			_ = s.conn.Close(websocket.StatusPolicyViolation, fmt.Sprintf("more than %d messages a second", messagesPerSecond))
			return
		}
		var m message
		if err = json.Unmarshal(data, &m); err == nil {
			err = hear(&m)
		}
		if err != nil {
			send(s, notice{Type: "error", Error: err.Error()})
		}
	}
}

func (s *socket) keepAlive() {
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(pingInterval):
		}
		ctx, cancel := context.WithTimeout(s.ctx, stallLimit)
		err := s.conn.Ping(ctx)
		if cancel(); err != nil {
			_ = s.conn.CloseNow()
		}
	}
}
