package hive

import (
	"context"
	"errors"

	"dqsweep/catalog"
)

// OpenServer connects to the HiveServer2, or Spark Thrift server, at
// hive2://host:port, or to the first that answers of several with commas between them.
func OpenServer(ctx context.Context, address string, options Options) (Catalog, error) {
	s := server{&servers[*session]{service: serverService, logIn: openSession}}
	if err := s.open(ctx, address, options); err != nil {
		return nil, err
	}
	return hiveCatalog{s}, nil
}

// server is the source that asks in SQL.
type server struct{ *servers[*session] }

func (s server) query(ctx context.Context, statement string) (rows [][]string, err error) {
	err = s.do(ctx, func(c *session) (err error) {
		rows, err = c.query(ctx, statement)
		return err
	})
	return rows, err
}

// show returns the names that a SHOW statement lists.
func (s server) show(ctx context.Context, what string, of ...string) (names []string, err error) {
	subject, err := QuoteName(of...)
	if err != nil {
		return nil, err
	}
	rows, err := s.query(ctx, "SHOW "+what+" "+subject)
	for _, row := range rows {
		if len(row) == 3 { // Spark's tables: namespace, tableName, isTemporary
			row = row[1:]
		}
		names = append(names, row[0])
	}
	return names, err
}

func (s server) databases(ctx context.Context) ([]string, error) { return s.show(ctx, "DATABASES") }

func (s server) tables(ctx context.Context, database string) ([]string, error) {
	return s.show(ctx, "TABLES IN", database)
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
	name, err := QuoteName(database, table)
	if err != nil {
		return nil, err
	}
	rows, err := s.query(ctx, "DESCRIBE FORMATTED "+name+partition)
	if err != nil {
		return nil, err
	}
	return parseDescription(rows)
}

func (s server) partitionNames(ctx context.Context, table *catalog.Table) ([]string, error) {
	return s.show(ctx, "PARTITIONS", table.Database, table.Name)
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
