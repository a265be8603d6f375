package results

import (
	"context"
	"database/sql"
	"strings"
	"unicode/utf8"

	"dqsweep/catalog"
)

// dialect is all that differs between SQLite and PostgreSQL.
type dialect interface {
	// translate rewrites a statement, which is written for SQLite.
	translate(query string) string
	// begin readies a new transaction.
	begin(tx session) (session, error)
	// insertBatch is how many results one statement inserts.
	insertBatch() int

	// migrations names the folder of the schema.
	migrations() string
	// version returns the format of the store, which is 0 for an empty database.
	version(session) (int, error)
	// upgrade runs work in a transaction that excludes every other upgrade.
	upgrade(ctx context.Context, s *Store, work func(tx session) error) error
	setVersion(tx session, version int) error
}

// querier is a database or a transaction.
type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// session runs statements in either dialect.
type session struct {
	ctx     context.Context
	querier querier
	dialect
}

func (s session) exec(query string, args ...any) error {
	_, err := s.querier.ExecContext(s.ctx, s.translate(query), plain(args)...)
	return err
}

func (s session) scan(target any, query string, args ...any) error {
	return s.querier.QueryRowContext(s.ctx, s.translate(query), plain(args)...).Scan(target)
}

// each runs a query, scans each row into the same targets, and calls visit after each.
func (s session) each(query string, args, targets []any, visit func() error) error {
	rows, err := s.querier.QueryContext(s.ctx, s.translate(query), plain(args)...)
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

// plain turns arguments, in place, into what both drivers take alike.
func plain(args []any) []any {
	for i, arg := range args {
		switch value := arg.(type) {
		case string:
			args[i] = storable(value)
		case catalog.Period:
			args[i] = int64(value)
		}
	}
	return args
}

// storable replaces the bytes that PostgreSQL refuses in a text. They can come from the data, by way of a message.
func storable(text string) string {
	if utf8.ValidString(text) && !strings.Contains(text, "\x00") {
		return text
	}
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
