// Package results stores runs, measurements and results in SQLite.
//
// A result is one narrow row: its identity and its words are kept once, in other
// tables. A period's measurements are one versioned blob, and one rollup row
// counts its results. The schema is in migrations/.
//
// A Store is safe for concurrent use, and several processes may share its file.
// Whichever commits last, what a later run wrote is never replaced by an earlier one.
package results

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"sync"
	"time"

	_ "modernc.org/sqlite" // the driver, in pure Go
)

// Options say which store to open.
type Options struct {
	// Path is the SQLite file, which is created if need be. The default is dqsweep.db.
	Path string
	// Environment keeps apart the results of several warehouses. The default is "default".
	Environment string
}

// lockTimeout is how long to wait for another process's transaction.
const lockTimeout = 2 * time.Minute

// Store is one environment of an open store.
type Store struct {
	db      *sql.DB
	options Options
	// writing queues this process's transactions, which SQLite would make poll.
	writing sync.Mutex
}

// Open opens a store, and brings its schema up to date.
func Open(ctx context.Context, options Options) (*Store, error) {
	options.Path = cmp.Or(options.Path, "dqsweep.db")
	options.Environment = cmp.Or(options.Environment, "default")
	path, err := filepath.Abs(options.Path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: url.Values{
		"_txlock": {"immediate"},
		"_pragma": {fmt.Sprintf("busy_timeout(%d)", lockTimeout.Milliseconds()), "synchronous(normal)"},
	}.Encode()}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	store := &Store{db: db, options: options}
	if err := store.migrate(ctx); err != nil {
		return nil, errors.Join(store.failed("open", err), db.Close())
	}
	return store, nil
}

// Close closes the store.
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) failed(operation string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s the store %s: %w", operation, s.options.Path, err)
}

// Run identifies a run. A run that began later has a larger one.
type Run int64

// BeginRun records the start of a run. Call it before looking at any file.
func (s *Store) BeginRun(ctx context.Context, command string) (run Run, err error) {
	err = s.db.QueryRowContext(ctx, `INSERT INTO runs (environment, command, started_at) VALUES (?, ?, ?) RETURNING id`,
		s.options.Environment, command, now()).Scan(&run)
	return run, s.failed("write to", err)
}

// FinishRun records that a run got to its end.
func (s *Store) FinishRun(ctx context.Context, run Run) error {
	_, err := s.db.ExecContext(ctx, `UPDATE runs SET finished_at = ? WHERE id = ?`, now(), run)
	return s.failed("write to", err)
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }

func (s *Store) transact(ctx context.Context, work func(*sql.Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// eachRow runs a query, scans each row into the same targets, and calls visit after each.
func eachRow(ctx context.Context, q querier, query string, args, targets []any, visit func() error) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}
