package agones_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/dugout-bots/dugout/cmd/dugout/internal/agones"
	"github.com/dugout-bots/dugout/runtime/testdata/kit"
)

func TestTheLifeOfAServer(t *testing.T) {
	var heard kit.Output
	var started atomic.Bool
	routes := http.NewServeMux()
	for _, route := range []string{"POST /ready", "POST /health", "POST /shutdown", "PATCH /v1beta1/counters/lobbies"} {
		routes.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			var body map[string]string // protobuf's JSON writes an int64 as a string
			if !started.Swap(true) || json.NewDecoder(r.Body).Decode(&body) != nil {
				http.Error(w, "not yet", http.StatusServiceUnavailable)
				return
			}
			fmt.Fprintln(&heard, route, body)
		})
	}
	fake := httptest.NewServer(routes)
	defer fake.Close()
	t.Setenv("AGONES_SDK_HTTP_PORT", fmt.Sprint(fake.Listener.Addr().(*net.TCPAddr).Port))
	sidecar := kit.Must(agones.Find(slog.New(slog.DiscardHandler)))(t)
	ctx, stop := context.WithCancel(t.Context())
	var reporting sync.WaitGroup
	reporting.Go(func() { sidecar.Report(ctx, func() (int, int) { return 3, 100 }) })
	heard.Await(t, "POST /ready map[]\nPOST /health map[]\nPATCH /v1beta1/counters/lobbies map[capacity:100 count:3]\nPOST /health")
	stop()
	reporting.Wait()
	kit.Equal(t, "it said that it has shut down", strings.Contains(heard.String(), "POST /shutdown"), true)
}
