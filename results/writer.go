package results

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
)

const (
	resultFields = 10
	// insertBatch is how many results one statement inserts.
	insertBatch = 16
)

// writer writes one table's rows inside a transaction. It prepares each statement
// once, and remembers the identities and verdicts that it has interned.
type writer struct {
	ctx        context.Context
	tx         *sql.Tx
	table      int64
	statements map[string]*sql.Stmt
	checks     map[[5]string]int64
	verdicts   map[[4]string]int64
	// queued holds the fields of the results that are not yet inserted.
	queued []any
}

func newWriter(ctx context.Context, tx *sql.Tx, environment, table string) (w *writer, err error) {
	// The transaction still ends with ctx; the driver would start a goroutine to watch it in every statement.
	w = &writer{ctx: context.WithoutCancel(ctx), tx: tx, statements: map[string]*sql.Stmt{}, checks: map[[5]string]int64{}, verdicts: map[[4]string]int64{}}
	w.table, err = w.intern(`SELECT id FROM tables WHERE environment = ? AND name = ?`,
		`INSERT INTO tables (environment, name) VALUES (?, ?) RETURNING id`, environment, table)
	return w, err
}

func (w *writer) prepare(query string) (statement *sql.Stmt, err error) {
	if statement = w.statements[query]; statement == nil {
		statement, err = w.tx.PrepareContext(w.ctx, query)
		w.statements[query] = statement
	}
	return statement, err
}

func (w *writer) exec(query string, args ...any) error {
	statement, err := w.prepare(query)
	if err == nil {
		_, err = statement.ExecContext(w.ctx, args...)
	}
	return err
}

func (w *writer) scan(target any, query string, args ...any) error {
	statement, err := w.prepare(query)
	if err != nil {
		return err
	}
	return statement.QueryRowContext(w.ctx, args...).Scan(target)
}

func (w *writer) intern(find, insert string, args ...any) (id int64, err error) {
	if err = w.scan(&id, find, args...); errors.Is(err, sql.ErrNoRows) {
		err = w.scan(&id, insert, args...)
	}
	return id, err
}

func (w *writer) checkID(r *Result) (id int64, err error) {
	key := [5]string{r.Check, r.Rule, r.Column, r.Metric, string(r.Segment)}
	if id = w.checks[key]; id == 0 {
		id, err = w.intern(`SELECT id FROM checks WHERE table_id = ? AND kind = ? AND rule = ? AND column_name = ? AND metric = ? AND segment = ?`,
			`INSERT INTO checks (table_id, kind, rule, column_name, metric, segment) VALUES (?, ?, ?, ?, ?, ?) RETURNING id`,
			w.table, key[0], key[1], key[2], key[3], key[4])
		w.checks[key] = id
	}
	return id, err
}

func (w *writer) verdictID(r *Result) (id int64, err error) {
	key := [4]string{r.Message, string(r.Status), r.Engine, r.Reason}
	if id = w.verdicts[key]; id == 0 {
		id, err = w.intern(`SELECT id FROM verdicts WHERE message = ? AND status = ? AND engine = ? AND reason = ?`,
			`INSERT INTO verdicts (message, status, engine, reason) VALUES (?, ?, ?, ?) RETURNING id`, key[0], key[1], key[2], key[3])
		w.verdicts[key] = id
	}
	return id, err
}

func (w *writer) insert(update Update, r *Result) error {
	check, err := w.checkID(r)
	if err != nil {
		return err
	}
	verdict, err := w.verdictID(r)
	if err != nil {
		return err
	}
	var samples any
	if len(r.Samples) > 0 {
		samples = string(r.Samples)
	}
	w.queued = append(w.queued, w.table, int64(update.Period), check, int64(update.Run), verdict,
		nullable(r.Rows), nullable(r.Value), nullable(r.Low), nullable(r.High), samples)
	if len(w.queued) < insertBatch*resultFields {
		return nil
	}
	return w.flush()
}

func (w *writer) flush() error {
	if len(w.queued) == 0 {
		return nil
	}
	// Two segments can share a name if their bytes are not valid UTF-8; the first then stands for both.
	values := strings.Repeat(",(?,?,?,?,?,?,?,?,?,?)", len(w.queued)/resultFields)[1:]
	err := w.exec(`INSERT INTO results VALUES `+values+` ON CONFLICT DO NOTHING`, w.queued...)
	w.queued = w.queued[:0]
	return err
}

func nullable[T any](pointer *T) any {
	if pointer == nil {
		return nil
	}
	return *pointer
}

// jsonList passes a list as one parameter, for json_each.
func jsonList[T int64 | ~string](list []T) string {
	text, _ := json.Marshal(append([]T{}, list...)) // numbers and strings always marshal
	return string(text)
}
