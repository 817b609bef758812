// Matchmaker gives each player one match against a bot, and prints each result once:
//
//	matchmaker http://127.0.0.1:7420 ROUND ada bo
//
// A player is sent to the link that it prints. It is safe to run again, and outlasts a restart of a server with --state.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"time"
)

func main() {
	if len(os.Args) < 4 {
		log.Fatal("usage: matchmaker SERVER ROUND PLAYER...")
	}
	playRound(os.Stdout, os.Args[1], os.Args[2], os.Args[3:])
}

func playRound(out io.Writer, server, round string, players []string) {
	playing := map[string]bool{} // by lobby
	for _, player := range players {
		labels, _ := json.Marshal(map[string]string{"player": player})
		var lobby struct{ ID, Phase string }
		// With this key, a request that is sent again opens no second lobby.
		call("POST", server+"/v1/lobbies", round+"/"+player, fmt.Sprintf(`{"size": 1, "join": "token", "matches": 1, "labels": %s}`, labels), &lobby)
		playing[lobby.ID] = true
		if lobby.Phase != "closed" {
			var issued struct{ Ticket string }
			call("POST", server+"/v1/lobbies/"+lobby.ID+"/tickets", "", fmt.Sprintf(`{"team": "blue", "labels": %s}`, labels), &issued)
			fmt.Fprintf(out, "%s: %s/#lobby=%s&ticket=%s\n", player, server, lobby.ID, issued.Ticket)
		}
	}
	// A real one saves after together with what it makes of each result, and goes on from there.
	for after := 0; len(playing) > 0; {
		var results []struct {
			ID           int
			Lobby, Ended string
			Score        [2]int
			Labels       map[string]string
		}
		call("GET", fmt.Sprintf("%s/v1/results?wait=30s&after=%d", server, after), "", "", &results)
		for _, result := range results {
			if playing[result.Lobby] {
				fmt.Fprintln(out, result.Labels["player"], result.Ended, result.Score)
			}
			delete(playing, result.Lobby)
			after = result.ID
		}
	}
}

// call tries until the server answers, as it may be restarting or full.
func call[T any](method, url, key, body string, answer *T) {
	for ; ; time.Sleep(time.Second) {
		request, err := http.NewRequest(method, url, strings.NewReader(body))
		if err != nil {
			log.Fatal(err)
		}
		request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + os.Getenv("DUGOUT_TOKEN")}}
		if key != "" {
			request.Header.Set("Idempotency-Key", key)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			log.Print(err)
			continue
		}
		text, _ := io.ReadAll(response.Body) // half an answer is not JSON
		_ = response.Body.Close()
		if response.StatusCode < 300 && json.Unmarshal(text, answer) == nil {
			return
		} else if response.StatusCode/100 == 4 && response.StatusCode != http.StatusTooManyRequests {
			log.Fatalf("%s %s: %s", method, url, text)
		}
	}
}
