package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dugout-bots/dugout/host/config"
)

// maxAnswerBytes is room for a list of the most lobbies that a server can have.
const maxAnswerBytes = 256 << 20

// client calls a running server's API, with the admin token if there is one.
type client struct {
	address string
	header  http.Header
}

// addServerFlag gives a command, and those below it, the flag --server.
func addServerFlag(cmd *cobra.Command) *client {
	c := &client{header: http.Header{}}
	cmd.PersistentFlags().StringVar(&c.address, "server", config.DefaultListen, "the server's `address`")
	return c
}

// call sends body as JSON, and decodes what comes back into answer. Either may be nil.
func (c *client) call(ctx context.Context, method, path string, body, answer any) error {
	request, err := c.newRequest(ctx, method, path, body)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return failed(fmt.Errorf("no server answers: start `dugout serve`, or give --server: %w", err))
	}
	defer func() { _ = response.Body.Close() }()
	var refusal struct {
		Error string `json:"error"`
	}
	refused := response.StatusCode >= http.StatusMultipleChoices
	if refused {
		answer = &refusal
	} else if answer == nil {
		return nil
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(answer)
	switch {
	case err != nil:
		return failed(fmt.Errorf("%s answered %s, and not as Dugout would", request.URL.Host, response.Status))
	case response.StatusCode >= http.StatusTooManyRequests:
		return failed(fmt.Errorf("the server refused: %s", refusal.Error))
	case refused:
		return fmt.Errorf("the server refused: %s", refusal.Error)
	}
	return nil
}

func (c *client) newRequest(ctx context.Context, method, path string, body any) (*http.Request, error) {
	var encoded bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&encoded).Encode(body); err != nil {
			return nil, err
		}
	}
	address := strings.TrimSuffix(c.address, "/")
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	request, err := http.NewRequestWithContext(ctx, method, address+path, &encoded)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, c.header)
	request.Header.Set("Content-Type", "application/json")
	if token := adminToken(); token != "" {
		request.Header.Set("Authorization", "Bearer "+string(token))
	}
	return request, nil
}
