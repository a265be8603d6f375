// Package runner is the pipeline that check, sweep and backfill share.
//
// For each table it generates the checks, lists the files, and finds the
// measurements that the store does not already hold. Then it works in rounds:
// the planner assigns what is still needed, and both engines measure at once.
// A measured period is listed again, and is settled only if its files are as they
// were; otherwise, or if the native engine could not decode it, it joins the next
// round. Settled periods are judged in date order and committed as they come, so
// an interrupted run loses little, and the next one starts from what was stored.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"dqsweep/catalog"
	"dqsweep/internal/checks"
	"dqsweep/internal/incidents"
	"dqsweep/internal/sheet"
	"dqsweep/internal/storage"
	"dqsweep/internal/warehouse"
	"dqsweep/measure"
	"dqsweep/planner"
	"dqsweep/results"
)

// parallelTables is how many tables are listed or judged at once.
const parallelTables = 8

// Options are the parts of a pipeline.
type Options struct {
	Catalog warehouse.Catalog
	FS      storage.FS
	Sheet   sheet.Sheet
	// Separator stands between the tags of a comment. The default is "|".
	Separator string
	Settings  checks.Settings
	// Kinds limits the checks. The default is all.
	Kinds []string

	Planner planner.Options
	Native  measure.Engine
	// Spark may be nil if the planner cannot choose it.
	Spark measure.Engine
	// Store may be nil for Plan.
	Store *results.Store
	// Review, unless it is nil, runs inside the transaction of each commit.
	Review func(*results.Ledger, incidents.Batch) error
	// Fresh ignores stored measurements of the requested periods.
	Fresh bool
	// RetryDelay is the pause before changed files are read again. The default is 2 s.
	RetryDelay time.Duration
	Log        *slog.Logger
}

// Request says what to check.
type Request struct {
	// Command is recorded with the run.
	Command string
	// Tables are full names, as the catalog spells them.
	Tables []string
	// Dates are days, ascending.
	Dates []catalog.Period
	// SkipSnapshots passes over tables with no periods; otherwise they go under the last date.
	SkipSnapshots bool
	// OpenIncidents lets a backfill open incidents, as the other commands do.
	OpenIncidents bool
	// RecheckDays adds the periods of so many earlier days whose files have changed since they were checked.
	RecheckDays int
}

// Observer follows a run. Its methods are called one at a time.
type Observer interface {
	// Planned tells how many periods the run will judge.
	Planned(periods int)
	// Judged hands over the results of some periods of a table, once they are stored.
	Judged(periods int, results []results.Result) error
}

// Summary counts what a run did.
type Summary struct {
	results.Tally
	Tables, Periods int
	// Reused counts the periods judged wholly from stored measurements.
	Reused int
	// Rejudged counts the stored periods whose history changed.
	Rejudged int
	// Snapshots counts the tables that SkipSnapshots passed over.
	Snapshots int
}

// run is the state of one call of Run or Plan.
type run struct {
	Options
	Request
	id      results.Run
	names   []string
	sources sources

	mu       sync.Mutex
	observer Observer
	summary  Summary
}

func newRun(ctx context.Context, options Options, request Request) (r *run, err error) {
	options.Separator = cmp.Or(options.Separator, "|")
	options.RetryDelay = cmp.Or(options.RetryDelay, 2*time.Second)
	options.Settings.Zone = cmp.Or(options.Settings.Zone, time.UTC)
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	r = &run{Options: options, Request: request}
	r.names, err = options.Catalog.Tables(ctx)
	return r, err
}

// Run checks the requested periods. What cannot be evaluated becomes an error
// result; Run itself fails only if it is interrupted or cannot store or report.
func Run(ctx context.Context, options Options, request Request, observer Observer) (Summary, error) {
	r, err := newRun(ctx, options, request)
	if err != nil {
		return Summary{}, err
	}
	r.observer = observer
	if r.id, err = r.Store.BeginRun(ctx, request.Command); err != nil {
		return Summary{}, err
	}
	tables, err := r.prepare(ctx)
	if err != nil {
		return r.summary, err
	}
	periods := 0
	for _, t := range tables {
		periods += t.reported()
	}
	r.summary.Tables = len(tables)
	observer.Planned(periods)
	for len(tables) > 0 {
		if tables, err = r.round(ctx, tables); err != nil {
			return r.summary, err
		}
	}
	return r.summary, r.Store.FinishRun(ctx, r.id)
}

// prepare sets up the tables that have periods to check.
func (r *run) prepare(ctx context.Context) ([]*table, error) {
	descriptions := r.Catalog.Describe(ctx, r.Tables)
	prepared := make([]*table, len(r.Tables))
	var group errgroup.Group
	group.SetLimit(parallelTables)
	for i, name := range r.Tables {
		group.Go(guarded(func() (err error) {
			prepared[i], err = r.prepareTable(ctx, name, descriptions[i])
			return err
		}))
	}
	if err := errors.Join(group.Wait(), context.Cause(ctx)); err != nil {
		return nil, err
	}
	var tables []*table
	for _, t := range prepared {
		if len(t.queue) == 0 {
			r.summary.Snapshots++
		} else {
			tables = append(tables, t)
		}
	}
	return tables, nil
}

// guarded turns a panic into an error, since one in a goroutine would end the process with exit code 2.
func guarded(work func() error) func() error {
	return func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
			}
		}()
		return work()
	}
}

// idleEngine is the engine named in a result for which none had to run.
func (r *run) idleEngine() string {
	if r.Planner.Engine == planner.Spark {
		return string(planner.Spark)
	}
	return string(planner.Native)
}
