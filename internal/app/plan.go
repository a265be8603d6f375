package app

import (
	"context"
	"slices"

	"dqsweep/internal/config"
	"dqsweep/internal/output"
	"dqsweep/internal/runner"
)

// Plan prints what a run over some tables, or all, would do. It reads no rows and no store.
func (a *App) Plan(ctx context.Context, tables []string, dates config.Dates) error {
	request := runner.Request{Tables: a.patterns(tables)}
	options, err := a.prepare(ctx, &request, dates)
	if err != nil {
		return err
	}
	plans, err := runner.Plan(ctx, options, request)
	if err != nil {
		return err
	}
	if err := output.Plans(a.stdout, a.Format, plans, a.sparkEngine().Explain); err != nil {
		return err
	}
	if slices.ContainsFunc(plans, func(plan runner.TablePlan) bool { return len(plan.Errors) > 0 }) {
		return ErrUnevaluated
	}
	return nil
}

// patterns returns the tables that were named as arguments, or else those of --tables.
func (a *App) patterns(arguments []string) []string {
	if len(arguments) > 0 {
		return arguments
	}
	return a.Tables
}
