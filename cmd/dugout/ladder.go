package main

import (
	"fmt"
	"log/slog"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/dugout-bots/dugout/host/catalog"
	"github.com/dugout-bots/dugout/host/config"
	"github.com/dugout-bots/dugout/host/ladder"
	"github.com/dugout-bots/dugout/host/series"
	"github.com/dugout-bots/dugout/runtime/game"
)

func init() {
	commands = append(commands, func() *cobra.Command {
		return group("ladder", "Show, calibrate and pick from the nine tiers", newLadderShowCommand(), newLadderPickCommand(), newLadderCalibrateCommand())
	})
}

type tierRow struct {
	Tier      string             `json:"tier"`
	Rating    float64            `json:"rating"`
	Brain     string             `json:"brain"`
	Beta      map[string]float32 `json:"beta"`
	WinChance float64            `json:"win_chance"`
}

func describeTier(tier ladder.Tier, player ladder.Player) tierRow {
	row := tierRow{Tier: tier.String(), Rating: tier.Rating(), Brain: ladder.Model, Beta: map[string]float32{}, WinChance: player.WinChance(tier)}
	for i, betas := range ladder.Default() {
		row.Beta[sizeName(i+1)] = betas[tier]
	}
	return row
}

func sizeName(cars int) string { return fmt.Sprintf("%dv%[1]d", cars) }

func newLadderShowCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "show", Short: "List the tiers, with their ratings and betas", Args: exactly(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var rows []tierRow
			for tier := range ladder.Tier(ladder.Count) {
				rows = append(rows, describeTier(tier, ladder.Player{}))
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), rows)
			}
			out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprint(out, "TIER\tRATING\tBRAIN\tβ 1v1\tβ 2v2\tβ 3v3\tβ 4v4\tA NEW PLAYER WINS\n")
			for _, row := range rows {
				fmt.Fprintf(out, "%s\t%.0f\t%s\t", row.Tier, row.Rating, row.Brain)
				for i := range game.MaxTeamSize {
					fmt.Fprintf(out, "%g\t", row.Beta[sizeName(i+1)])
				}
				fmt.Fprintf(out, "%.1f%%\n", 100*row.WinChance)
			}
			fmt.Fprint(out, "\nNexto is CC BY-NC-SA 4.0: not for commercial use.\n")
			return failed(out.Flush())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func newLadderPickCommand() *cobra.Command {
	var asJSON bool
	var player ladder.Player
	cmd := &cobra.Command{
		Use: "pick", Short: "Choose the tier for a player to meet", Args: exactly(),
		Long: "Choose the tier against which a player's chance is nearest the target: 70% for a new\nplayer, 47.5% after three wins in a row, and otherwise 50%.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := player.Check(); err != nil {
				return err
			}
			row := describeTier(player.Opponent(), player)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), row)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "tier=%s, rated %.0f: the player should win %.1f%%, for a target of %g%%\n",
				row.Tier, row.Rating, 100*row.WinChance, 100*player.Target())
			return nil
		},
	}
	cmd.Flags().Float64Var(&player.Rating, "rating", ladder.NewRating, "the player's Elo rating")
	cmd.Flags().BoolVar(&player.New, "new", false, "the player is new")
	cmd.Flags().IntVar(&player.WinStreak, "streak", 0, "the player's wins in a row")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func newLadderCalibrateCommand() *cobra.Command {
	settings := config.DefaultPlay()
	settings.Size, settings.Matches, settings.Seed = config.Size{1, 1}, 400, 1_000_000
	cmd := &cobra.Command{
		Use: "calibrate", Short: "Find the β of each tier by playing matches", Args: exactly(),
		Long: "Play each tier against the one above it, and adjust its β until the ratings' 73% holds.\nThe result is a [ladder] table for play's or serve's settings.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			brains := catalog.New(catalog.Options{Log: newLog(cmd, slog.LevelWarn)})
			defer brains.Close()
			if settings.Size[0] != settings.Size[1] {
				return fmt.Errorf("a size of %s: tiers are calibrated between even teams", &settings.Size)
			}
			if err := settings.Check(brains.Check); err != nil {
				return err
			}
			if _, err := brains.Models.Open(ladder.Model, ""); err != nil {
				return err
			}
			line := newProgressLine()
			betas, err := series.Calibrate(cmd.Context(), settings, brains, line.show)
			if line.clear(); err != nil {
				return failed(err)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "[ladder]\n%s = %s\n", &settings.Size, strings.ReplaceAll(fmt.Sprint(betas), " ", ", "))
			return nil
		},
	}
	cmd.Flags().Var(&settings.Size, "size", "cars in a team")
	cmd.Flags().Var(&settings.Length, "length", "live play in a match")
	cmd.Flags().BoolVar(&settings.Overtime, "overtime", true, "play on from a draw until a goal")
	cmd.Flags().IntVar(&settings.Matches, "matches", settings.Matches, "matches for each of the eight gaps")
	cmd.Flags().IntVar(&settings.Workers, "workers", 0, "matches to play at once (default one for each CPU)")
	cmd.Flags().Uint64Var(&settings.Seed, "seed", settings.Seed, "the first match's seed")
	return cmd
}
