package results

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// The nth file takes a store from version n-1 to n. A released file never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

// applicationID is "dqsw", and tells a store from some other program's database.
const applicationID = 0x64717377

// ErrForeign is the error of opening a file that is not a store. The file is left as it was.
var ErrForeign = errors.New("it holds something else; choose another file")

// migrate reads and raises the version inside one transaction, so that processes
// which start together on a new file do not race.
func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if version, err := schemaVersion(ctx, s.db, len(files)); err != nil || version == len(files) {
		return err
	}
	if err := s.enableWAL(ctx); err != nil {
		return err
	}
	return s.transact(ctx, func(tx *sql.Tx) error {
		version, err := schemaVersion(ctx, tx, len(files))
		if err != nil {
			return err
		}
		for _, file := range files[version:] {
			script, err := migrations.ReadFile(file)
			if err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, string(script)); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
		}
		_, err = tx.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(files)))
		return err
	})
}

func schemaVersion(ctx context.Context, q querier, latest int) (int, error) {
	var version, application, objects int
	err := q.QueryRowContext(ctx, `SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_user_version, pragma_application_id`).Scan(&version, &application, &objects)
	var failure *sqlite.Error
	switch {
	case errors.As(err, &failure) && failure.Code() == sqlite3.SQLITE_NOTADB, err == nil && application != applicationID && (objects > 0 || version != 0):
		return 0, ErrForeign
	case err != nil:
		return 0, err
	case version > latest:
		return 0, fmt.Errorf("it has format %d, and this dqsweep knows up to %d; upgrade dqsweep", version, latest)
	}
	return version, nil
}

// enableWAL lets readers work beside a writer. The switch does not wait for locks by itself.
func (s *Store) enableWAL(ctx context.Context) error {
	deadline := time.Now().Add(lockTimeout)
	for {
		_, err := s.db.ExecContext(ctx, "PRAGMA journal_mode = wal")
		var failure *sqlite.Error
		if !errors.As(err, &failure) || failure.Code()&0xff != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}
