package results

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

type postgresDialect struct{}

// wellFormed refuses an address whose password holds a bare @ / ? or #, since a parser
// would take part of it for the host or the database, which errors name.
var wellFormed = regexp.MustCompile(`^postgres(ql)?://([^@/?#]*@)?[^@#]*$`)

func (s *Store) openPostgres() error {
	config, err := pgx.ParseConfig(s.options.Path)
	if err != nil || !wellFormed.MatchString(s.options.Path) {
		// The parser's own error would quote the address.
		return noStore("the store must be a SQLite file, or postgres://USER@HOST:PORT/DATABASE with valid parameters; " +
			"give the password in PGPASSWORD, or write its signs as %40 for @, %2F for / and so on")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 30*time.Second)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "dqsweep")
	s.dialect, s.name = postgresDialect{}, fmt.Sprintf("postgres://%s@%s:%d/%s", config.User, config.Host, config.Port, config.Database)
	s.db = stdlib.OpenDB(*config)
	// One to write and one to read, so that dozens of processes fit in the usual limit of 100.
	s.db.SetMaxOpenConns(2)
	s.querier = s.db
	return nil
}

func (postgresDialect) translate(query string) string {
	var translated strings.Builder
	for i, part := range strings.Split(strings.ReplaceAll(query, "json_each(?)", "json_array_elements_text(?::text::json)"), "?") {
		if i > 0 {
			translated.WriteString("$" + strconv.Itoa(i))
		}
		translated.WriteString(part)
	}
	return translated.String()
}

func (postgresDialect) insertBatch() int   { return 128 }
func (postgresDialect) migrations() string { return "migrations/postgres" }

// begin makes each statement see what was committed while it waited for a lock, whatever the
// server's default, and keeps a worker whose host has died from holding a lock for ever.
func (postgresDialect) begin(tx session) (session, error) {
	return tx, tx.exec(fmt.Sprintf(`SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
		SET LOCAL lock_timeout = %d; SET LOCAL idle_in_transaction_session_timeout = %d`, lockTimeout.Milliseconds(), lockTimeout.Milliseconds()/2))
}

func (postgresDialect) version(in session) (version int, err error) {
	var tables, ours int
	var schema *string
	err = in.querier.QueryRowContext(in.ctx, `SELECT current_schema(), count(*), count(*) FILTER (WHERE tablename = 'dqsweep_format')
		FROM pg_tables WHERE schemaname = current_schema()`).Scan(&schema, &tables, &ours)
	switch {
	case err != nil:
	case schema == nil:
		err = noStore("its search_path names no schema that this user can use; create the schema first")
	case ours > 0:
		err = in.scan(&version, `SELECT version FROM dqsweep_format`)
	case tables > 0:
		err = noStore("the schema " + *schema + " holds something else; choose an empty database, or an empty schema with ?search_path=NAME")
	}
	return version, err
}

func (postgresDialect) upgrade(ctx context.Context, s *Store, work func(session) error) error {
	return s.transact(ctx, func(tx session) error {
		if err := tx.exec(`SELECT pg_advisory_xact_lock(?)`, applicationID); err != nil {
			return err
		}
		return work(tx)
	})
}

func (postgresDialect) setVersion(tx session, version int) error {
	return tx.exec(`UPDATE dqsweep_format SET version = ?`, version)
}
