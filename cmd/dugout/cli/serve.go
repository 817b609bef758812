package cli

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/dugout-bots/dugout/host/config"
	"github.com/dugout-bots/dugout/host/serve"
	"github.com/dugout-bots/dugout/host/serve/access"
	"github.com/dugout-bots/dugout/host/serve/webhook"
	"github.com/dugout-bots/dugout/runtime/telemetry"
)

// service is one run of serve.
type service struct {
	settings config.Serve
	trace    string
	source   *config.Source
}

func newServeCommand() *cobra.Command {
	s := &service{settings: config.DefaultServe()}
	cmd := &cobra.Command{
		Use:   "serve [CONFIG.toml]",
		Short: "Host live lobbies, with an HTTP API and a browser view",
		Long: `Host lobbies in real time; with no settings, one 3v3. The match flags are each lobby's
defaults. To listen beyond loopback, set an admin token in ` + access.TokenVariable + `.

` + specHelp,
		Args: cobra.MaximumNArgs(1),
		RunE: s.run,
	}
	flags, set := cmd.Flags(), &s.settings
	flags.SortFlags = false
	flags.StringVar(&set.Listen, "listen", set.Listen, "the `address` of the API and the browser view")
	flags.StringVar(&set.Plugins, "plugins", "", "the `folder` from which the API may load plugins and weights")
	flags.StringVar(&set.State, "state", "", "the `folder` in which lobbies, swaps, rollouts and results outlive the process, or off\n(default one for the address, under $XDG_STATE_HOME/dugout)")
	flags.StringVar(&set.Webhook, "webhook", "", "post each result to this `URL`, signed with the secret in "+webhook.SecretVariable)
	flags.IntVar(&set.KeepResults, "keep-results", set.KeepResults, "how many results to keep; at most 10000 with --state off")
	flags.IntVar(&set.KeepRecordings, "keep-recordings", set.KeepRecordings, "`MiB` of the results' replays to keep, or 0 to make none; at most 64 with --state off")
	flags.StringVar(&set.RLBotListen, "rlbot", "", "an `address` for RLBot match runners and their bots, such as 23234")
	flags.BoolVar(&set.RLBotRunCommands, "rlbot-run-commands", false, "run the bots' commands that a match runner sends")
	flags.StringVar(&set.GameBots, "gamebots", "", "an `address` for GameBots bots, such as 3000")
	flags.StringVar(&set.GameBotsControl, "gamebots-control", "", "an `address` for GameBots control, such as 3001")
	flags.IntVar(&set.MaxLobbies, "max-lobbies", set.MaxLobbies, "the most lobbies at once")
	flags.Var(&set.Drain, "drain", "how long people may play on after SIGTERM")
	flags.StringVar(&set.Record, "record", "", "write a replay of each match to `FILE`, with a number if that is taken")
	flags.BoolVar(&set.RecordDrawings, "record-drawings", false, recordDrawingsHelp)
	flags.StringVar(&s.trace, "trace", "", "write sampled frames to `FILE`, which Perfetto opens")
	flags.Var(&set.Join, "join", "who may take a seat: `open`, token (with a ticket from the API) or off\n(default open, and token on a server with an admin token)")
	addMatchFlags(flags, &set.Match)
	flags.Lookup("seed").Usage += " (default from the clock)"
	addForceFlag(flags)
	s.source = config.Bind(&s.settings, flags)
	return cmd
}

// serverGCPercent is in place of Go's 100. A server's heap is mostly lobbies, which make little garbage, so
// collecting sooner costs next to no CPU.
const serverGCPercent = 40

func (s *service) run(cmd *cobra.Command, args []string) (err error) {
	if os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(serverGCPercent))
	}
	log := newLog(cmd, slog.LevelInfo)
	brains, err := s.source.Load(cmp.Or(args...), ownBrains, func() *slog.Logger { return log })
	if err != nil {
		return err
	}
	defer brains.Close()
	tracing, err := newTelemetry(cmd, telemetry.Options{TraceFile: s.trace, Prometheus: true, Log: log})
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, failed(tracing.Close())) }()
	server, err := serve.Start(serve.Options{
		Settings: &s.settings, Catalog: brains, Token: adminToken(), WebhookSecret: os.Getenv(webhook.SecretVariable),
		Telemetry: tracing, Log: log,
	})
	if err != nil {
		return failedToListen(err)
	}
	state := "Its state is in " + server.StateFolder()
	if server.StateFolder() == "" {
		state = "Its state is off: nothing outlives it"
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Dugout is at %s\n%s\n", server.URL(), state)
	return failed(server.Run(cmd.Context()))
}
