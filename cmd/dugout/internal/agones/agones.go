// Package agones tells an Agones sidecar, over its REST API, how a server is doing.
package agones

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	portVariable = "AGONES_SDK_HTTP_PORT"
	counterPath  = "/v1beta1/counters/lobbies"
	// interval is well within the five seconds that Agones allows between health pings.
	interval       = time.Second
	requestTimeout = 2 * time.Second
)

// Sidecar is the one in this pod.
type Sidecar struct {
	url    string
	client http.Client
	log    *slog.Logger

	ready, failing bool
	counted        string // the last counter that it took
}

// Find returns nil if the environment names no sidecar.
func Find(log *slog.Logger) (*Sidecar, error) {
	port := os.Getenv(portVariable)
	if port == "" {
		return nil, nil
	}
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return nil, fmt.Errorf("%s=%q: expected a port number", portVariable, port)
	}
	return &Sidecar{url: "http://localhost:" + port, client: http.Client{Timeout: requestTimeout, Transport: &http.Transport{}}, log: log}, nil
}

// Report says that the server is ready, keeps up its health and its count of
// lobbies until ctx ends, and then says that it has shut down. It outlasts a sidecar that starts late.
func (s *Sidecar) Report(ctx context.Context, lobbies func() (count, capacity int)) {
	defer s.client.CloseIdleConnections()
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		err := s.beat(ctx, lobbies)
		if err != nil && !s.failing && ctx.Err() == nil {
			s.log.Warn("the Agones sidecar did not take a report; trying again", "cause", err)
		}
		s.failing = err != nil
		select {
		case <-ticker.C:
		case <-ctx.Done():
			if err := s.send(context.WithoutCancel(ctx), http.MethodPost, "/shutdown", "{}"); err != nil {
				s.log.Warn("the Agones sidecar was not told of the shutdown", "cause", err)
			}
			return
		}
	}
}

func (s *Sidecar) beat(ctx context.Context, lobbies func() (count, capacity int)) error {
	if !s.ready {
		if err := s.send(ctx, http.MethodPost, "/ready", "{}"); err != nil {
			return err
		}
		s.ready = true
	}
	if err := s.send(ctx, http.MethodPost, "/health", "{}"); err != nil {
		return err
	}
	count, capacity := lobbies()
	if counter := fmt.Sprintf(`{"count": "%d", "capacity": "%d"}`, count, capacity); counter != s.counted {
		if err := s.send(ctx, http.MethodPatch, counterPath, counter); err != nil {
			return err
		}
		s.counted = counter
	}
	return nil
}

func (s *Sidecar) send(ctx context.Context, method, path, body string) error {
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if reply, _ := io.ReadAll(io.LimitReader(response.Body, 512)); response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s %s", method, path, response.Status, reply)
	}
	return nil
}
