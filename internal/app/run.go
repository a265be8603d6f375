package app

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"dqsweep/internal/alerts"
	"dqsweep/internal/config"
	"dqsweep/internal/output"
	"dqsweep/internal/runner"
	"dqsweep/internal/suggest"
	"dqsweep/results"
)

// Check checks some tables on the given dates.
func (a *App) Check(ctx context.Context, tables []string, dates config.Dates) error {
	if !dates.Given() {
		return suggest.Mistakef("say which day to check with --date, or give --from and --to")
	}
	return a.runAndPrint(ctx, runner.Request{Command: "check", Tables: tables}, dates)
}

// Sweep checks every table on one date, with the periods that have come due since the last sweep and the recent ones whose files have changed.
func (a *App) Sweep(ctx context.Context, dates config.Dates) error {
	request := runner.Request{Command: runner.Sweep, Tables: a.Tables, RecheckDays: a.RecheckDays}
	if left, limited := a.Deadline.Left(a.Clock.Now().In(a.Timezone.Location)); limited {
		request.Deadline = time.Now().Add(left)
	}
	return a.runAndPrint(ctx, request, dates)
}

// Backfill checks the past of every table that has one. It opens no incident.
func (a *App) Backfill(ctx context.Context, dates config.Dates) error {
	return a.backfill(ctx, dates, false)
}

// BackfillOpeningIncidents is Backfill for a past that somebody means to mend.
func (a *App) BackfillOpeningIncidents(ctx context.Context, dates config.Dates) error {
	return a.backfill(ctx, dates, true)
}

func (a *App) backfill(ctx context.Context, dates config.Dates, openIncidents bool) error {
	if dates.From == "" {
		return suggest.Mistakef("say where to start with --from, such as --from 2024-01-01 or --from=-6mo")
	}
	return a.runAndPrint(ctx, runner.Request{Command: runner.Backfill, Tables: a.Tables, SkipSnapshots: true, OpenIncidents: openIncidents}, dates)
}

func (a *App) runAndPrint(ctx context.Context, request runner.Request, dates config.Dates) error {
	started, printer := time.Now(), output.New(a.Format, a.stdout)
	summary, err := a.run(ctx, request, dates, printer)
	if err != nil && summary.Periods == 0 {
		return err
	}
	if err = cmp.Or(err, printer.Close()); err != nil {
		return err
	}
	a.log.Info(describeRun(summary, time.Since(started)))
	return a.outcome(summary.Tally)
}

// run completes a request, whose Tables are still patterns, and carries it out.
func (a *App) run(ctx context.Context, request runner.Request, dates config.Dates, printer output.Printer) (runner.Summary, error) {
	options, err := a.prepare(ctx, &request, dates)
	if err == nil {
		options.Store, err = a.openStore(ctx, true)
	}
	if err != nil {
		return runner.Summary{}, err
	}
	notifier := a.notifier(options.Store)
	options.Review = notifier.Review(alerts.Run{
		Sheet: options.Sheet, Separator: options.Separator, Custom: options.Settings.Custom,
		Backfill: request.Command == runner.Backfill, OpenIncidents: request.OpenIncidents,
	})
	defer a.deliverAfterRun(ctx, notifier)
	defer a.console.End()
	// Results that stream to the same terminal would tear the bar.
	return runner.Run(ctx, options, request, watcher{a.console, printer, a.Format == "table" || !output.IsTerminal(a.stdout)})
}

func (a *App) prepare(ctx context.Context, request *runner.Request, dates config.Dates) (options runner.Options, err error) {
	if request.Dates, err = dates.List(a.today()); err != nil {
		return options, err
	}
	if options, err = a.pipeline(ctx); err != nil {
		return options, err
	}
	request.Tables, err = a.selectTables(ctx, options, request.Tables)
	return options, err
}

// watcher is the runner.Observer that shows a run.
type watcher struct {
	console  *output.Console
	printer  output.Printer
	showsBar bool
}

func (w watcher) Planned(periods int) {
	if w.showsBar {
		w.console.End() // the bar of the wave before
		w.console.Begin(periods)
	}
}

func (w watcher) Judged(periods int, found []results.Result) error {
	w.console.Advance(periods)
	return w.printer.Add(found...)
}

func describeRun(summary runner.Summary, took time.Duration) string {
	text := fmt.Sprintf("checked %s of %s in %.1f s", output.Count(summary.Periods, "period"), output.Count(summary.Tables, "table"), took.Seconds())
	if summary.Reused > 0 {
		text += fmt.Sprintf("; %d unchanged and judged from the store", summary.Reused)
	}
	if summary.Rejudged > 0 {
		text += "; judged " + output.Count(summary.Rejudged, "later period") + " again"
	}
	if summary.Unreached > 0 {
		text += "; the deadline left " + output.Count(summary.Unreached, "table") + " for the next sweep"
	}
	if summary.Snapshots > 0 {
		text += "; passed over " + output.Count(summary.Snapshots, "snapshot table") + ", which only check and sweep take"
	}
	return text
}

func (a *App) outcome(tally results.Tally) error {
	switch {
	case tally.Errors > 0:
		return ErrUnevaluated
	case a.FailOn != "never" && tally.Failed > 0, a.FailOn == "warn" && tally.Warned > 0:
		return ErrBadData
	}
	return nil
}
