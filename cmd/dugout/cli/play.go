package cli

import (
	"cmp"

	"github.com/spf13/cobra"
)

func init() { commands = append(commands, newPlayCommand) }

func newPlayCommand() *cobra.Command {
	var asJSON bool
	run := newSeriesRun(1)
	cmd := &cobra.Command{
		Use:   "play [CONFIG.toml]",
		Short: "Play matches between bots, and report on them",
		Long: `Play matches, by default one 3v3 of the scripted brain at full speed.
CONFIG.toml is Dugout's own settings or an RLBot match.toml; flags override it.

` + specHelp,
		Example: `  dugout play --blue nexto --orange necto
  dugout play --blue ./mybot.wasm --orange tier=C --size 1 --matches 20
  dugout play --watch --abilities grapple,freeze --swap 0@60s=nexto`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := run.configure(args); err != nil {
				return err
			}
			report, err := run.play(cmd)
			switch {
			case report == nil:
				return err
			case asJSON:
				return cmp.Or(printJSON(cmd.OutOrStdout(), withDrivers(report)), err)
			}
			return cmp.Or(failed(report.WriteText(cmd.OutOrStdout())), err)
		},
	}
	run.addFlags(cmd.Flags())
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	return cmd
}
