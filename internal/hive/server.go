package hive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive"

	"dqsweep/catalog"
)

const (
	pollMillis = 10
	fetchRows  = 10_000
)

// OpenServer connects to the HiveServer2, or Spark Thrift server, at
// hive2://host:port, or to the first that answers of several with commas between them.
func OpenServer(ctx context.Context, address string, options Options) (Catalog, error) {
	s := server{&servers[*gohive.Connection]{service: serverService, logIn: logInToServer}}
	if err := s.open(ctx, address, options); err != nil {
		return nil, err
	}
	return hiveCatalog{s}, nil
}

// server is the source that asks in SQL.
type server struct{ *servers[*gohive.Connection] }

func logInToServer(life context.Context, s *servers[*gohive.Connection], at endpoint) (*gohive.Connection, error) {
	config := gohive.NewConnectConfiguration()
	config.Username, config.Password, config.Service = s.options.User, s.options.Password, s.options.Service
	config.PollIntervalInMillis, config.FetchSize, config.MaxSize = pollMillis, fetchRows, maxFrame
	config.DialContext = func(context.Context, string, string) (net.Conn, error) { return s.dial(life, at) }
	auth := s.options.Auth
	if s.options.HTTPPath != "" {
		config.TransportMode, config.HTTPPath = "http", strings.Trim(s.options.HTTPPath, "/")
		// An idle socket would count as a silent server.
		config.DisableKeepAlives, config.TLSConfig = true, s.tls
		config.DialContext = func(context.Context, string, string) (net.Conn, error) { return s.dialer.Dial(life, at.String()) }
		if auth != authKerberos {
			auth = authNone // gohive's name for a password in a header
		}
	}
	return gohive.Connect(at.host, at.port, auth, config)
}

// result is what a statement returned, with NULL as the empty string.
type result struct {
	columns []string
	rows    [][]string
}

func (r result) column(i int) []string {
	values := make([]string, len(r.rows))
	for row := range r.rows {
		values[row] = r.rows[row][i]
	}
	return values
}

func (s server) query(ctx context.Context, statement string) (r result, err error) {
	err = s.do(ctx, func(conn *gohive.Connection) (err error) {
		limited, cancel := context.WithTimeout(ctx, s.options.Timeout)
		defer cancel()
		cursor := conn.Cursor()
		r, err = fetch(limited, cursor, statement)
		switch {
		case errors.As(err, new(thrift.TException)), errors.As(err, new(*url.Error)):
			return err
		case err != nil && limited.Err() != nil:
			return refusal{fmt.Errorf("HiveServer2 did not finish within %s; raise hive.timeout", s.options.Timeout)}
		case err != nil:
			err = statementError(err)
		}
		cursor.Close()
		return err
	})
	return r, err
}

func fetch(ctx context.Context, cursor *gohive.Cursor, statement string) (r result, err error) {
	if cursor.Exec(ctx, statement); cursor.Err != nil {
		return r, cursor.Err
	}
	for _, column := range cursor.Description() {
		r.columns = append(r.columns, column[0])
	}
	// HasMore stays true after an error, and clears the one before.
	for cursor.Err == nil && cursor.HasMore(ctx) && cursor.Err == nil {
		cells, row := cursor.RowMap(ctx), make([]string, len(r.columns))
		for i, column := range r.columns {
			row[i], _ = cells[column].(string)
		}
		r.rows = append(r.rows, row)
	}
	return r, cursor.Err
}

var (
	errNoPartition = errors.New("there is no such partition in Hive")

	noTable     = regexp.MustCompile(`TABLE_OR_VIEW_NOT_FOUND|SCHEMA_NOT_FOUND|Table (or view )?not found|Database does not exist`)
	noPartition = regexp.MustCompile(`PARTITIONS_NOT_FOUND|NoSuchPartitionException|Partition not found`)
	lostSession = regexp.MustCompile(`Invalid (Session|Operation)Handle|Session does not exist`)
)

func statementError(err error) error {
	text := err.Error()
	var hiveErr gohive.HiveError
	if errors.As(err, &hiveErr) {
		text = cmp.Or(hiveErr.Message, text)
	}
	// A statement that fails while it runs is reported as a list of Hive's tasks.
	var tasks []struct{ ErrorMsg string }
	if json.Unmarshal([]byte(text), &tasks) == nil && len(tasks) > 0 {
		text = cmp.Or(tasks[0].ErrorMsg, text)
	}
	switch text = firstLine(text); {
	case lostSession.MatchString(text):
		return errors.New("the session has expired")
	case noTable.MatchString(text):
		return refusal{errNoTable}
	case noPartition.MatchString(text):
		return refusal{errNoPartition}
	}
	return refusal{fmt.Errorf("HiveServer2 says: %s", text)}
}

func (s server) databases(ctx context.Context) ([]string, error) {
	r, err := s.query(ctx, "SHOW DATABASES")
	return r.column(0), err
}

func (s server) tables(ctx context.Context, database string) ([]string, error) {
	name, err := quoteName(database)
	if err != nil {
		return nil, err
	}
	r, err := s.query(ctx, "SHOW TABLES IN "+name)
	if len(r.columns) == 3 { // Spark's namespace, tableName, isTemporary
		return r.column(1), err
	}
	return r.column(0), err
}

func (s server) definitions(ctx context.Context, database string, names []string) []answer {
	answers := make([]answer, len(names))
	_ = inParallel(len(names), func(i int) error { // each table keeps its own error
		answers[i].definition, answers[i].err = s.describe(ctx, database, names[i], "")
		return nil
	})
	return answers
}

func (s server) describe(ctx context.Context, database, table, partition string) (*definition, error) {
	name, err := quoteName(database, table)
	if err != nil {
		return nil, err
	}
	r, err := s.query(ctx, "DESCRIBE FORMATTED "+name+partition)
	if err != nil {
		return nil, err
	}
	return parseDescription(r.rows)
}

func (s server) partitionNames(ctx context.Context, table *catalog.Table) ([]string, error) {
	name, err := quoteName(table.Database, table.Name)
	if err != nil {
		return nil, err
	}
	r, err := s.query(ctx, "SHOW PARTITIONS "+name)
	return r.column(0), err
}

func (s server) partitionStores(ctx context.Context, table *catalog.Table, partitions []catalog.Partition) ([]*store, error) {
	stores := make([]*store, len(partitions))
	return stores, inParallel(len(partitions), func(i int) error {
		clause, err := partitionClause(table, partitions[i])
		if err != nil {
			return err
		}
		d, err := s.describe(ctx, table.Database, table.Name, clause)
		if err == nil {
			stores[i] = &d.store
		} else if !errors.Is(err, errNoPartition) {
			return err
		}
		return nil
	})
}
