package runner

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"

	"dqsweep/catalog"
	"dqsweep/internal/suggest"
	"dqsweep/measure"
)

// sources holds the tables that specs refer to. Everyone gets the same pointer
// while a table is unchanged, so that an engine reads it once.
type sources struct {
	mu     sync.Mutex
	byName map[string]*sharedSource
}

type sharedSource struct {
	mu          sync.Mutex
	source      *measure.Source
	fingerprint int64
	err         error
}

func (s *sources) named(name string) *sharedSource {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byName == nil {
		s.byName = map[string]*sharedSource{}
	}
	if s.byName[name] == nil {
		s.byName[name] = &sharedSource{}
	}
	return s.byName[name]
}

// source returns a whole table, listing it on first use.
func (r *run) source(ctx context.Context, name string) (*measure.Source, error) {
	i := slices.IndexFunc(r.names, func(known string) bool { return strings.EqualFold(known, name) })
	if i < 0 {
		return nil, suggest.Unknown("table", name, r.names)
	}
	shared := r.sources.named(r.names[i])
	shared.mu.Lock()
	defer shared.mu.Unlock()
	if shared.source == nil && shared.err == nil {
		described := r.Catalog.Describe(ctx, r.names[i:i+1])[0]
		if shared.err = described.Err; shared.err == nil {
			_, _ = r.applyTags(described.Table) // only types matter here; a fault is the table's own to report
			shared.err = r.listSource(ctx, shared, described.Table)
		}
	}
	if shared.err != nil {
		return nil, measure.AsError(shared.err, measure.CatalogFailed)
	}
	return shared.source, nil
}

func (r *run) listSource(ctx context.Context, shared *sharedSource, description *catalog.Table) error {
	partitions, err := r.Catalog.Partitions(ctx, description)
	if err != nil {
		return err
	}
	in := r.listWhole(ctx, description, partitions)
	if in.err != nil {
		return in.err
	}
	if shared.source == nil || in.fingerprint != shared.fingerprint {
		shared.source, shared.fingerprint = &measure.Source{Table: description, Partitions: in.partitions}, in.fingerprint
	}
	return nil
}

// refreshReference points a question at its reference as it is now. If that
// cannot be listed the old listing stands, and reading it tells whether it is gone.
func (t *table) refreshReference(ctx context.Context, q *question) {
	if q.Kind != measure.Unmatched {
		return
	}
	reference := q.Sources[0].Table
	shared := t.sources.named(reference.FullName())
	shared.mu.Lock()
	defer shared.mu.Unlock()
	if t.listSource(ctx, shared, reference) == nil && shared.source != q.Sources[0] {
		spec := q.Spec
		spec.Sources = []*measure.Source{shared.source}
		*q = *t.newQuestion(spec)
	}
}

// mentioned returns the tables whose full names occur in some SQL.
func (r *run) mentioned(sql string) []string {
	words := strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(sql, "`", "")), func(c rune) bool {
		return c != '.' && c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c)
	})
	var names []string
	for _, name := range r.names {
		lower := strings.ToLower(name)
		if slices.Contains(words, lower) || strings.Contains(strings.ToLower(sql), "`"+strings.Replace(lower, ".", "`.`", 1)+"`") {
			names = append(names, name)
		}
	}
	return names
}
