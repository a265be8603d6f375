package main

import (
	"context"

	"github.com/spf13/cobra"

	"dqsweep/internal/app"
	"dqsweep/internal/report"
)

func newReport() *cobra.Command {
	var request app.ReportRequest
	command := &cobra.Command{
		Use:   "report [TABLE...]",
		Short: "Write the warehouse's health as one HTML file",
		Long: `Write one HTML file that works offline: what is broken now, a heat map of tables by
days, and each table's metrics, samples and checks. It reads the store and the sheet,
never the warehouse, and exits with 0 whatever they say.`,
		Example: `  dqsweep report --out /var/www/dq/index.html
  dqsweep report --product Parking --language ru --samples=false --out parking.html`,
		RunE: configured(func(ctx context.Context, a *app.App, tables []string) error { return a.Report(ctx, tables, request) }),
	}
	command.Flags().StringVar(&request.Out, "out", "report.html", "the `FILE` to write, local or hdfs://")
	command.Flags().IntVar(&request.Days, "days", app.ReportDays, "show so many `DAYS`, up to the newest that has results")
	command.Flags().StringVar(&request.Language, "language", "", "open in `en` or ru (default the reader's own)")
	offer(command, "language", report.Languages...)
	addTables(command)
	addProducts(command, &request.Products)
	addSettings(command)
	return command
}
