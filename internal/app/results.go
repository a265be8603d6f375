package app

import (
	"context"

	"dqsweep/internal/config"
	"dqsweep/internal/output"
	"dqsweep/internal/suggest"
	"dqsweep/results"
)

// Results prints stored results.
func (a *App) Results(ctx context.Context, tables []string, dates config.Dates, statuses []string) (err error) {
	filter := results.Filter{Checks: a.Checks}
	if filter.From, filter.To, err = dates.Span(a.today()); err != nil {
		return err
	}
	for _, status := range statuses {
		if err := suggest.OneOf("status", status, "pass", "warn", "fail", "skip", "error"); err != nil {
			return err
		}
		filter.Statuses = append(filter.Statuses, results.Status(status))
	}
	store, err := a.openStore(ctx, false)
	if err != nil {
		return err
	}
	names, err := store.Tables(ctx)
	if err != nil {
		return err
	}
	if patterns := a.patterns(tables); len(patterns) > 0 || len(a.Exclude) > 0 {
		if filter.Tables, err = a.choose(names, patterns); err != nil {
			return err
		}
	}
	printer := output.New(a.Format, a.stdout, filter.Statuses...)
	if err := store.Results(ctx, filter, func(result results.Result) error { return printer.Add(result) }); err != nil {
		return err
	}
	return printer.Close()
}
