package results

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"dqsweep/catalog"
)

// Update is what one run found out about one period.
type Update struct {
	Period catalog.Period
	// Run and Files are as in Record.
	Run   Run
	Files int64
	// Measurements replace those in the same slots. One that failed replaces nothing.
	Measurements map[string]*Stored
	// Evaluated names the checks whose earlier results give way to Results.
	Evaluated []Scope
	Results   []Result
}

// Commit writes updates of a table, one for each period, in one transaction.
func (s *Store) Commit(ctx context.Context, table string, updates []Update) error {
	if len(updates) == 0 {
		return nil
	}
	return s.failed("write to", s.transact(ctx, func(tx *sql.Tx) error {
		w, err := newWriter(ctx, tx, s.options.Environment, table)
		if err != nil {
			return err
		}
		for _, update := range updates {
			if err := w.write(update); err != nil {
				return err
			}
		}
		return w.flush()
	}))
}

func (w *writer) write(update Update) error {
	var known bool
	if err := w.scan(&known, `SELECT count(*) FROM periods WHERE table_id = ? AND period = ?`, w.table, update.Period); err != nil {
		return err
	}
	var tally Tally
	var outdated map[Scope]bool
	if known {
		var err error
		if tally, outdated, err = w.clear(update); err != nil {
			return err
		}
	}
	for i := range update.Results {
		result := &update.Results[i]
		if outdated[Scope{result.Check, result.Rule, result.Column}] {
			continue
		}
		if err := w.insert(update, result); err != nil {
			return err
		}
		tally.Add(result.Status)
	}
	if err := w.mergeMeasurements(update, known); err != nil {
		return err
	}
	return w.exec(`INSERT INTO periods VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
		files = CASE WHEN excluded.run_id >= run_id THEN excluded.files ELSE files END, run_id = max(run_id, excluded.run_id),
		passed = excluded.passed, warned = excluded.warned, failed = excluded.failed, skipped = excluded.skipped, errors = excluded.errors`,
		w.table, update.Period, update.Run, update.Files, tally.Passed, tally.Warned, tally.Failed, tally.Skipped, tally.Errors)
}

// clear deletes the results that an update replaces. It counts those that stay,
// and returns the checks for which a later run has already spoken.
func (w *writer) clear(update Update) (kept Tally, outdated map[Scope]bool, err error) {
	type stored struct {
		check  int64
		scope  Scope
		run    Run
		status Status
	}
	var all []stored
	var row stored
	outdated = map[Scope]bool{}
	err = eachRow(w.ctx, w.tx, `SELECT r.check_id, c.kind, c.rule, c.column_name, r.run_id, v.status
		FROM results r JOIN checks c ON c.id = r.check_id JOIN verdicts v ON v.id = r.verdict_id WHERE r.table_id = ? AND r.period = ?`,
		[]any{w.table, update.Period}, []any{&row.check, &row.scope.Check, &row.scope.Rule, &row.scope.Column, &row.run, &row.status},
		func() error {
			all = append(all, row)
			outdated[row.scope] = outdated[row.scope] || row.run > update.Run
			return nil
		})
	if err != nil {
		return kept, nil, err
	}
	var staying []int64
	for _, row := range all {
		// An error also goes when its check is gone, as a misspelt column's is once mended.
		replaced := slices.ContainsFunc(update.Evaluated, func(scope Scope) bool {
			return scope == row.scope || row.status == Error && row.run < update.Run && scope.Check == row.scope.Check
		})
		if !replaced || outdated[row.scope] {
			staying = append(staying, row.check)
			kept.Add(row.status)
		}
	}
	return kept, outdated, w.exec(`DELETE FROM results WHERE table_id = ? AND period = ? AND check_id NOT IN (SELECT value FROM json_each(?))`,
		w.table, update.Period, jsonList(staying))
}

func (w *writer) mergeMeasurements(update Update, known bool) error {
	if len(update.Measurements) == 0 {
		return nil
	}
	var blob []byte
	if known {
		err := w.scan(&blob, `SELECT data FROM measurements WHERE table_id = ? AND period = ?`, w.table, update.Period)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
	}
	merged, err := decodeMeasurements(blob)
	if err != nil {
		return err
	}
	for slot, fresh := range update.Measurements {
		if old := merged[slot]; fresh.Err == nil && (old == nil || old.Run <= fresh.Run) {
			merged[slot] = fresh
		}
	}
	if blob, err = encodeMeasurements(merged); err != nil {
		return err
	}
	return w.exec(`INSERT INTO measurements VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data`, w.table, update.Period, blob)
}
