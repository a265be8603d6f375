package results

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// applicationID is "dqsw", and tells a store from some other program's database.
const applicationID = 0x64717377

type sqliteDialect struct{ statements preparing }

func (s *Store) openSQLite() error {
	s.name = s.options.Path
	path, err := filepath.Abs(s.name)
	if err != nil {
		return err
	}
	if info, err := os.Stat(path); err != nil && s.options.MustExist {
		return absent{noStore(fmt.Sprintf("there is no store at %s; run a check first, or name another with --store", s.name))}
	} else if err == nil && info.IsDir() {
		return noStore(fmt.Sprintf("the store %s is a folder; name a file, such as %s", s.name, filepath.Join(s.name, "dqsweep.db")))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return noStore("make the folder of the store: " + err.Error())
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: url.Values{
		"_txlock": {"immediate"},
		"_pragma": {fmt.Sprintf("busy_timeout(%d)", lockTimeout.Milliseconds()), "synchronous(normal)"},
	}.Encode()}
	if s.db, err = sql.Open("sqlite", address.String()); err != nil {
		return err
	}
	s.db.SetMaxIdleConns(8) // a new connection parses the schema and its statements again
	statements := newPreparing(s.db)
	s.dialect, s.querier = sqliteDialect{statements}, statements
	return nil
}

func (sqliteDialect) translate(query string) string { return query }
func (sqliteDialect) insertBatch() int              { return 16 }
func (sqliteDialect) migrations() string            { return "migrations/sqlite" }

func (d sqliteDialect) begin(tx session) (session, error) {
	// The transaction still ends with its context; the driver would start a goroutine to watch it in every statement.
	tx.ctx, tx.querier = context.WithoutCancel(tx.ctx), d.statements.within(tx.querier.(*sql.Tx))
	return tx, nil
}

func (sqliteDialect) version(in session) (int, error) {
	var version, application, objects int
	err := in.querier.QueryRowContext(in.ctx, `SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_user_version, pragma_application_id`).Scan(&version, &application, &objects)
	if hasCode(err, sqlite3.SQLITE_NOTADB) || err == nil && application != applicationID && (objects > 0 || version != 0) {
		return 0, noStore("it holds something else; choose another file")
	}
	return version, err
}

// upgrade first turns on the log that lets readers work beside a writer. The switch does not wait for locks by itself.
func (sqliteDialect) upgrade(ctx context.Context, s *Store, work func(session) error) error {
	for deadline := time.Now().Add(lockTimeout); ; time.Sleep(10 * time.Millisecond) {
		err := s.session(ctx).exec("PRAGMA journal_mode = wal")
		if err == nil {
			return s.transact(ctx, work)
		}
		if !hasCode(err, sqlite3.SQLITE_BUSY) || time.Now().After(deadline) {
			return err
		}
	}
}

func (sqliteDialect) setVersion(tx session, version int) error {
	return tx.exec(fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, version))
}

// diskAdvice adds to SQLite's words, which call some of the ways of a full disk only an I/O error.
func diskAdvice(err error) string {
	if hasCode(err, sqlite3.SQLITE_FULL) || hasCode(err, sqlite3.SQLITE_IOERR) {
		return "; if its disk or quota is full, make room and run the same command again"
	}
	return ""
}

func hasCode(err error, code int) bool {
	var failure *sqlite.Error
	return errors.As(err, &failure) && failure.Code()&0xff == code
}
