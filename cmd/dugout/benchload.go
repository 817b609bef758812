package main

import (
	"cmp"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/dugout-bots/dugout/cmd/dugout/internal/bench"
	"github.com/dugout-bots/dugout/host/catalog"
	"github.com/dugout-bots/dugout/host/config"
	"github.com/dugout-bots/dugout/runtime/brain"
)

const maxLoadLobbies = 4096

func newBenchLoadCommand() *cobra.Command {
	var asJSON bool
	var count int
	var written string
	length := config.Duration(300)
	cmd := &cobra.Command{
		Use: "load", Short: "Hold many 3v3 lobbies in real time, while seats churn and brains swap", Args: exactly(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if count < 1 || count > maxLoadLobbies {
				return fmt.Errorf("%d lobbies: expected 1 to %d", count, maxLoadLobbies)
			}
			brains := catalog.New(catalog.Options{Log: newLog(cmd, slog.LevelWarn)})
			defer brains.Close()
			spec, err := brain.ParseSpec(cmp.Or(written, benchBrain(brains)))
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Holding %d lobbies of %s for %s\n", count, spec, &length)
			r, err := bench.Load(cmd.Context(), brains, spec, count, length.Time())
			switch {
			case err != nil && r.Lobbies == 0 && cmd.Context().Err() == nil:
				return err
			case err != nil:
				return failed(err)
			case asJSON:
				return printJSON(cmd.OutOrStdout(), r)
			}
			fmt.Fprintf(cmd.OutOrStdout(), `%d lobbies held for %.0f s, and %d refused; %d swaps and %d joins
%d decisions, %.4f%% late, %d faults
%d frames, %d dropped; lateness %.2f ms at p50 and %.2f ms at p99
%.2f ms of CPU a second for each lobby; %.0f MB resident
`, r.Lobbies, r.Seconds, r.Refused, r.Swaps, r.Joins, r.Decisions, 100*r.LateShare, r.Faults,
				r.Frames, r.DroppedFrames, r.LatenessP50US/1e3, r.LatenessP99US/1e3, r.LobbyCPUMS, r.ResidentMB)
			return nil
		},
	}
	cmd.Flags().IntVar(&count, "lobbies", 50, "lobbies to hold")
	cmd.Flags().Var(&length, "length", "how long to hold them")
	cmd.Flags().StringVar(&written, "brain", "", "the `spec` in every seat (default nexto, if it is installed)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
