package results

import (
	"context"
	"database/sql"
	"sync"
)

// statements are parsed once for each connection to SQLite. The driver of PostgreSQL does that by itself.
type statements struct {
	db      *sql.DB
	byQuery sync.Map
}

// get returns nil for a statement that cannot be prepared. Running it will show why.
func (s *statements) get(ctx context.Context, query string) *sql.Stmt {
	if known, ok := s.byQuery.Load(query); ok {
		return known.(*sql.Stmt)
	}
	statement, err := s.db.PrepareContext(ctx, query)
	if err == nil {
		s.byQuery.Store(query, statement)
	}
	return statement
}

// preparing is a transaction that uses the store's statements.
type preparing struct {
	*sql.Tx
	shared *statements
	own    map[string]*sql.Stmt
}

// prepared also returns nil for a script, which has no arguments.
func (p preparing) prepared(ctx context.Context, query string, args []any) *sql.Stmt {
	if p.own[query] == nil && len(args) > 0 {
		if statement := p.shared.get(ctx, query); statement != nil {
			p.own[query] = p.StmtContext(ctx, statement)
		}
	}
	return p.own[query]
}

func (p preparing) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if statement := p.prepared(ctx, query, args); statement != nil {
		return statement.ExecContext(ctx, args...)
	}
	return p.Tx.ExecContext(ctx, query, args...)
}

func (p preparing) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	if statement := p.prepared(ctx, query, args); statement != nil {
		return statement.QueryRowContext(ctx, args...)
	}
	return p.Tx.QueryRowContext(ctx, query, args...)
}
