package main

import (
	"context"

	"github.com/spf13/cobra"

	"dqsweep/internal/app"
	"dqsweep/internal/config"
)

func newBaseline() *cobra.Command {
	var dates config.Dates
	var path string
	propose := &cobra.Command{
		Use:   "propose [TABLE...]",
		Short: "Write tolerances for long-standing faults, for a person to review",
		Long: "After a backfill, write a tolerance for each fault that a table has had all along, as configuration.\n" +
			"It reads only the store. Nothing changes until the file is named under baseline in dqsweep.yaml.",
		Example: `  dqsweep baseline propose --from=-6mo --out baseline.yaml`,
		RunE: configured(func(ctx context.Context, a *app.App, tables []string) error {
			return a.ProposeBaseline(ctx, tables, dates, path)
		}),
	}
	addRange(propose, &dates)
	propose.Flags().StringVarP(&path, "out", "o", "", "write a new `FILE` (default standard output)")
	addTables(propose)
	addSettings(propose)
	command := &cobra.Command{Use: "baseline", Short: "Tolerate the faults that tables have always had"}
	command.AddCommand(propose)
	return command
}
