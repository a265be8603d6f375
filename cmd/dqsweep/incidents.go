package main

import (
	"context"

	"github.com/spf13/cobra"

	"dqsweep/internal/app"
	"dqsweep/internal/config"
	"dqsweep/internal/suggest"
)

func newIncidents() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:   "incidents [TABLE...]",
		Short: "List, accept or mute incidents",
		Long: `List the unresolved incidents. An incident is a run of bad periods of one check. It has
stopped after a few clean periods, and is resolved once each bad period has been checked
again and found clean, or accepted. The command exits with 0 whatever it lists.`,
		Example: `  dqsweep incidents 'sales.*'`,
		Args:    cobra.ArbitraryArgs,
		RunE:    configured(func(ctx context.Context, a *app.App, tables []string) error { return a.Incidents(ctx, tables, all) }),
	}
	command.Flags().BoolVar(&all, "all", false, "list the resolved incidents too")
	addTables(command)
	addSettings(command)
	command.AddCommand(newAccept(), newMute())
	return command
}

func newAccept() *cobra.Command {
	var dates config.Dates
	var reason string
	command := &cobra.Command{
		Use:   "accept ID... --reason TEXT",
		Short: "Let bad periods stay as they are",
		Long: `Accept the bad periods of incidents: all of them, or those on some dates. Their results do
not change. A later bad period is news again; to quiet a fault that goes on, mute it.`,
		Example: `  dqsweep incidents accept 17 --date 2024-01-31 --reason 'the source has lost that day'`,
		Args:    someIncidents,
		RunE: configured(func(ctx context.Context, a *app.App, ids []string) error {
			return a.AcceptIncidents(ctx, ids, dates, reason)
		}),
	}
	command.Flags().StringVar(&reason, "reason", "", "why the data may stay as it is, a `TEXT`")
	addDate(command, &dates, "only this `DAY`")
	addRange(command, &dates)
	addSettings(command)
	return command
}

func newMute() *cobra.Command {
	var until, reason string
	command := &cobra.Command{
		Use:     "mute ID... --until WHEN",
		Short:   "Send no news of incidents for a time",
		Long:    "Send no news of incidents for a time. Checks, results and exit codes go on as before.",
		Example: `  dqsweep incidents mute 17 --until 2w --reason 'waiting for the vendor'`,
		Args:    someIncidents,
		RunE: configured(func(ctx context.Context, a *app.App, ids []string) error {
			return a.MuteIncidents(ctx, ids, until, reason)
		}),
	}
	command.Flags().StringVar(&until, "until", "", "`WHEN` the mute ends: a day, a time such as 12h, 3d or 2w, or now")
	command.Flags().StringVar(&reason, "reason", "", "a `TEXT` that the list of incidents shows")
	addSettings(command)
	return command
}

func someIncidents(_ *cobra.Command, ids []string) error {
	if len(ids) == 0 {
		return suggest.Mistakef("name the incidents by their numbers, which `dqsweep incidents` lists")
	}
	return nil
}
