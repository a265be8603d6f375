package main

import (
	"context"

	"github.com/spf13/cobra"

	"dqsweep/internal/app"
	"dqsweep/internal/config"
	"dqsweep/internal/suggest"
)

func newCheck() *cobra.Command {
	var dates config.Dates
	command := &cobra.Command{
		Use:   "check TABLE... --date DAY",
		Short: "Check some tables, as after a load",
		Long:  "Check some tables on one day, or on several, and store the results.\n\n" + exitCodes,
		Example: `  dqsweep check sales.orders --date 2024-01-31 --warehouse /data
  dqsweep check sales.orders --from=-6mo --to 2024-07-01 --step 1mo`,
		Args: func(_ *cobra.Command, tables []string) error {
			if len(tables) == 0 {
				return suggest.Mistakef("name the tables to check, as database.table; sweep checks them all")
			}
			return nil
		},
		RunE: configured(func(ctx context.Context, a *app.App, tables []string) error { return a.Check(ctx, tables, dates) }),
	}
	addDate(command, &dates, "the `DAY` to check, such as 2024-01-31")
	addRange(command, &dates)
	addStep(command, &dates)
	addSettings(command)
	return command
}
