package main

import (
	"context"

	"github.com/spf13/cobra"

	"dqsweep/internal/app"
	"dqsweep/internal/config"
	"dqsweep/internal/export"
)

func newExport() *cobra.Command {
	var out, dialect string
	var dates config.Dates
	command := &cobra.Command{
		Use:   "export --out FOLDER",
		Short: "Write stored results as Parquet, for Hive, Spark and Vertica",
		Long: `Write stored results as Parquet, one partition a date, with the DDL for Hive and Vertica.
A date is always written whole, with every table and check, so the command is safe to repeat.`,
		Example: `  dqsweep export --out hdfs://cluster/dq/results --from=-14d
  dqsweep export --out hdfs://cluster/dq/results --ddl hive`,
		Args: cobra.NoArgs,
		RunE: configured(func(ctx context.Context, a *app.App, _ []string) error {
			if dialect != "" {
				return a.ExportDDL(out, dialect)
			}
			return a.Export(ctx, out, dates)
		}),
	}
	command.Flags().StringVar(&out, "out", "", "the `FOLDER` to write, local or hdfs://")
	command.Flags().StringVar(&dialect, "ddl", "", "only print the statements for `hive` or vertica")
	offer(command, "ddl", export.Dialects...)
	addDate(command, &dates, "only this `DAY`")
	addRange(command, &dates)
	addSettings(command)
	return command
}
