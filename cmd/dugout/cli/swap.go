package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dugout-bots/dugout/host/access"
	"github.com/dugout-bots/dugout/host/config"
	"github.com/dugout-bots/dugout/host/lobby"
	"github.com/dugout-bots/dugout/host/roster"
	"github.com/dugout-bots/dugout/runtime/seats"
)

func init() { commands = append(commands, newSwapCommand) }

func newSwapCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "swap LOBBY SEAT SPEC",
		Short: "Replace a brain in a running server",
		Long: `Replace a brain in a running server. Seats count from 0, blue first. A plugin's path is
within the server's --plugins folder. The admin token, if any, is read from ` + access.TokenVariable + `.`,
		Example: "  dugout swap 1 0 nexto:beta=0.5",
		Args:    exactly("LOBBY", "SEAT", "SPEC"),
		RunE: func(cmd *cobra.Command, args []string) error {
			seat, err := strconv.Atoi(args[1])
			if err != nil {
				return fmt.Errorf("the seat %q: expected a number from 0, blue first", args[1])
			}
			if !strings.Contains(address, "://") {
				address = "http://" + address
			}
			body, _ := json.Marshal(map[string]string{"brain": args[2]}) // strings always can be
			target := fmt.Sprintf("%s/v1/lobbies/%s/seats/%d", strings.TrimSuffix(address, "/"), url.PathEscape(args[0]), seat)
			request, err := http.NewRequestWithContext(cmd.Context(), http.MethodPut, target, bytes.NewReader(body))
			if err != nil {
				return err
			}
			status, err := askServer(request)
			if err == nil && seat < len(status.Seats) {
				fmt.Fprintf(cmd.OutOrStdout(), "Seat %d of lobby %s: %s\n", seat, status.ID, describeSeat(&status.Seats[seat]))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&address, "server", config.DefaultListen, "the server's `address`")
	return cmd
}

func describeSeat(s *roster.SeatReport) string {
	switch {
	case s.Role == seats.RoleFallback:
		return fmt.Sprintf("%s is assigned, but the fallback drives: %s", s.Assigned, s.Reason)
	case s.Assigned != "" && s.Assigned != s.Brain: // an older server does not say
		return fmt.Sprintf("%s is assigned, but %s drives for now", s.Assigned, s.Brain)
	}
	return s.Brain + " " + s.Version
}

func askServer(request *http.Request) (lobby.Status, error) {
	var answer struct {
		lobby.Status
		Error string `json:"error"`
	}
	request.Header.Set("Content-Type", "application/json")
	if token := adminToken(); token != "" {
		request.Header.Set("Authorization", "Bearer "+string(token))
	}
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return answer.Status, failed(fmt.Errorf("no server answers: start `dugout serve`, or give --server: %w", err))
	}
	defer func() { _ = response.Body.Close() }()
	if err := json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&answer); err != nil {
		return answer.Status, failed(fmt.Errorf("%s answered %s, and not as Dugout would", request.URL.Host, response.Status))
	}
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("the server refused: %s", answer.Error)
	}
	if response.StatusCode >= http.StatusTooManyRequests {
		err = failed(err)
	}
	return answer.Status, err
}
