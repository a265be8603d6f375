package main

import (
	"context"

	"github.com/spf13/cobra"

	"dqsweep/internal/app"
	"dqsweep/internal/config"
)

func newBackfill() *cobra.Command {
	var dates config.Dates
	var openIncidents bool
	command := &cobra.Command{
		Use:   "backfill --from DAY --to DAY",
		Short: "Check the past, which also builds the history",
		Long: `Check every table over a range of days; --to defaults to yesterday. A table with no
periods is passed over, since its past is gone. An interrupted backfill goes on where it stopped.
It can resolve incidents, opens none unless asked, and sends each route one summary at most.

` + exitCodes,
		Example: `  dqsweep backfill --from 2024-01-01 --to 2024-06-30 --warehouse /data`,
		Args:    noTables,
		RunE: configured(func(ctx context.Context, a *app.App, _ []string) error {
			if openIncidents {
				return a.BackfillOpeningIncidents(ctx, dates)
			}
			return a.Backfill(ctx, dates)
		}),
	}
	addRange(command, &dates)
	addStep(command, &dates)
	command.Flags().BoolVar(&openIncidents, "open-incidents", false, "open incidents for the bad periods that it finds")
	addTables(command)
	addSettings(command)
	return command
}
