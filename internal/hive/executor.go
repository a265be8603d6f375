package hive

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive"

	"dqsweep/internal/warehouse"
)

// Executor runs DDL.
type Executor interface {
	// Exec runs a statement that returns no rows. It may be sent twice if the connection breaks.
	Exec(ctx context.Context, statement string) error
	// IsSpark tells Spark's Thrift server from Hive's own, since their DDL differs.
	IsSpark(ctx context.Context) (bool, error)
}

// ExecutorOf returns the Executor behind a catalog, or nil if that is not a HiveServer2.
func ExecutorOf(c warehouse.Catalog) Executor {
	inHive, _ := c.(hiveCatalog)
	executor, _ := inHive.source.(Executor)
	return executor
}

// Exec fetches nothing: after DDL that worked, fetching reports an error.
func (s server) Exec(ctx context.Context, statement string) error {
	return s.do(ctx, func(conn *gohive.Connection) error {
		limited, cancel := context.WithTimeout(ctx, s.options.Timeout)
		defer cancel()
		cursor := conn.Cursor()
		cursor.Exec(limited, statement)
		err := cursor.Err
		switch {
		case errors.As(err, new(thrift.TException)), errors.As(err, new(*url.Error)):
			return err
		case err != nil && limited.Err() != nil:
			return refusal{fmt.Errorf("HiveServer2 did not finish within %s, and may still do so; raise hive.timeout", s.options.Timeout)}
		case err != nil:
			err = statementError(err)
		}
		cursor.Close()
		return err
	})
}

func (s server) IsSpark(ctx context.Context) (bool, error) {
	r, err := s.query(ctx, "SHOW DATABASES LIKE 'default'")
	return !slices.Contains(r.columns, "database_name"), failed("ask which server this is", err)
}

// QuoteName writes a qualified name for Hive or Spark.
func QuoteName(parts ...string) (string, error) { return quoteName(parts...) }

// QuoteString writes a string literal for Hive or Spark.
func QuoteString(text string) string { return quoteString(text) }
