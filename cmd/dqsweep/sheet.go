package main

import (
	"context"

	"github.com/spf13/cobra"

	"dqsweep/internal/app"
)

func newSheet() *cobra.Command {
	parent := &cobra.Command{
		Use:   "sheet",
		Short: "Draft and lint the documentation sheet, and bring Hive into line with it",
	}
	parent.AddCommand(newSheetDraft(), newSheetLint(), newSheetDDL(), newSheetDiff(), newSheetSync(), newSheetCoverage())
	for _, command := range parent.Commands() {
		addTables(command)
		addSettings(command)
	}
	return parent
}

func newSheetDraft() *cobra.Command {
	var path string
	var periods int
	command := &cobra.Command{
		Use:   "draft [TABLE...]",
		Short: "Write a first sheet from the warehouse, with suggestions from the data",
		Long: `Write a sheet with the warehouse's columns and comments, and with the keys, required columns,
value lists and ranges that the data suggests. A suggestion makes no check until it is confirmed.

It exits with 3 if a table could not be read; the sheet is written all the same.`,
		Example: `  dqsweep sheet draft --metastore thrift://hive:9083 --out sheet.xlsx`,
		RunE: configured(func(ctx context.Context, a *app.App, tables []string) error {
			return a.SheetDraft(ctx, tables, path, periods)
		}),
	}
	command.Flags().StringVarP(&path, "out", "o", "", "a new .csv or .xlsx `FILE` (default CSV on standard output)")
	command.Flags().StringVar(&path, "output", "", "the same as --out")
	command.Flags().IntVar(&periods, "periods", 12, "how many periods of each table's last year to read; 0 reads no rows")
	return command
}

func newSheetLint() *cobra.Command {
	return &cobra.Command{
		Use:   "lint [TABLE...]",
		Short: "Find the mistakes in the sheet",
		Long: `Find the mistakes in the sheet. It needs no catalog; with one, it looks types and references up there too.

It exits with 1 on an error, or with --fail-on warn on a warning too.`,
		Example: `  dqsweep sheet lint --sheet sheet.xlsx`,
		RunE:    configured(func(ctx context.Context, a *app.App, tables []string) error { return a.SheetLint(ctx, tables) }),
	}
}

func newSheetDDL() *cobra.Command {
	var dialect, root string
	command := &cobra.Command{
		Use:   "ddl [TABLE...]",
		Short: "Print the CREATE or ALTER statements of the sheet's tables",
		Long: `Print CREATE TABLE for each table of the sheet, or ALTER TABLE for one that Hive already has.
It runs nothing. Read the statements first: they drop the columns that the sheet does not list.

It exits with 3 if a table had to be left out.`,
		Example: `  dqsweep sheet ddl sales.orders --sheet sheet.xlsx --metastore thrift://hive:9083 > orders.sql`,
		RunE: configured(func(ctx context.Context, a *app.App, tables []string) error {
			return a.SheetDDL(ctx, tables, dialect, root)
		}),
	}
	command.Flags().StringVar(&dialect, "dialect", "", "`hive` or spark (default that of --hiveserver, or else hive)")
	command.Flags().StringVar(&root, "location", "", "make new tables external, in `FOLDER`/database/table")
	offer(command, "dialect", "hive", "spark")
	return command
}

func newSheetDiff() *cobra.Command {
	return &cobra.Command{
		Use:   "diff [TABLE...]",
		Short: "Compare the sheet with the warehouse",
		Long: `Print the tables, columns, types and comments in which the sheet and the warehouse differ.

It exits with 1 if they do, and with 3 if a table could not be compared.`,
		Example: `  dqsweep sheet diff --sheet sheet.xlsx --metastore thrift://hive:9083`,
		RunE:    configured(func(ctx context.Context, a *app.App, tables []string) error { return a.SheetDiff(ctx, tables) }),
	}
}

func newSheetSync() *cobra.Command {
	var apply bool
	command := &cobra.Command{
		Use:   "sync [TABLE...]",
		Short: "Write the sheet's tags and descriptions into Hive's comments",
		Long: `Print the comments that differ from the sheet. With --apply, change them through HiveServer2
and read them back. It never adds or drops a column, or changes a type.

It exits with 3 if a table had to be left out, or a change failed.`,
		Example: `  dqsweep sheet sync --apply --sheet sheet.xlsx --hiveserver hive2://hive:10000`,
		RunE:    configured(func(ctx context.Context, a *app.App, tables []string) error { return a.SheetSync(ctx, tables, apply) }),
	}
	command.Flags().BoolVar(&apply, "apply", false, "make the changes")
	return command
}

func newSheetCoverage() *cobra.Command {
	var days int
	command := &cobra.Command{
		Use:     "coverage [TABLE...]",
		Short:   "Show the share of each product's tables with a key, an owner and a recent run",
		Long:    "Show the share of each product's tables with a key, an owner and a recent run.\nWith a catalog, the tables that the sheet lacks count too.",
		Example: `  dqsweep sheet coverage --sheet sheet.xlsx --metastore thrift://hive:9083`,
		RunE: configured(func(ctx context.Context, a *app.App, tables []string) error {
			return a.SheetCoverage(ctx, tables, days)
		}),
	}
	command.Flags().IntVar(&days, "days", 7, "a run is recent for so many days")
	return command
}
