package results

import "context"

// Notes returns what Ledger.Note has kept about a table, by name.
func (s *Store) Notes(ctx context.Context, table string) (map[string]string, error) {
	notes := map[string]string{}
	var name, value string
	err := s.session(ctx).each(`SELECT n.name, n.value FROM tables t JOIN notes n ON n.table_id = t.id WHERE t.environment = ? AND t.name = ?`,
		[]any{s.options.Environment, table}, []any{&name, &value},
		func() error {
			notes[name] = value
			return nil
		})
	return notes, s.failed("read", err)
}

// Note keeps a fact about the table for later runs. The value "" forgets it.
func (l *Ledger) Note(name, value string) error {
	if value == "" {
		return l.store.failed("write to", l.tx.exec(`DELETE FROM notes WHERE table_id = ? AND name = ?`, l.table, name))
	}
	return l.store.failed("write to", l.tx.exec(`INSERT INTO notes VALUES (?, ?, ?)
		ON CONFLICT (table_id, name) DO UPDATE SET value = excluded.value`, l.table, name, value))
}
