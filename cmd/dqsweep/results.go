package main

import (
	"context"

	"github.com/spf13/cobra"

	"dqsweep/internal/app"
	"dqsweep/internal/config"
)

func newResults() *cobra.Command {
	var dates config.Dates
	var statuses, products []string
	command := &cobra.Command{
		Use:   "results [TABLE...]",
		Short: "Print stored results",
		Long:  "Print stored results: all of them, or those that the flags select. It exits with 0 whatever they say.",
		Example: `  dqsweep results sales.orders --from=-7d --status fail,error
  dqsweep results --product Parking --checks duplicates --format csv > duplicates.csv`,
		RunE: configured(func(ctx context.Context, a *app.App, tables []string) error {
			return a.Results(ctx, tables, dates, statuses, products...)
		}),
	}
	addDate(command, &dates, "only this `DAY`")
	addRange(command, &dates)
	command.Flags().StringSliceVar(&statuses, "status", nil, "only these `STATUSES`: pass, warn, fail, skip, error")
	offer(command, "status", "pass", "warn", "fail", "skip", "error")
	addTables(command)
	addProducts(command, &products)
	addSettings(command)
	return command
}

func addProducts(command *cobra.Command, products *[]string) {
	command.Flags().StringArrayVar(products, "product", nil, "only the tables of the product with this `NAME` in the sheet; may be repeated")
}
