package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"dqsweep/internal/suggest"
	"dqsweep/results"
)

// openStore opens the store. Only a command that writes results may create it.
func (a *App) openStore(ctx context.Context, create bool) (*results.Store, error) {
	if strings.Contains(a.Store, "://") {
		return nil, suggest.Mistakef("the store must be a SQLite file")
	}
	if info, err := os.Stat(a.Store); err != nil && !create {
		return nil, suggest.Mistakef("there is no store at %s; run a check first, or name another with --store", a.Store)
	} else if err == nil && info.IsDir() {
		return nil, suggest.Mistakef("the store %s is a folder; name a file, such as %s", a.Store, filepath.Join(a.Store, "dqsweep.db"))
	}
	if err := os.MkdirAll(filepath.Dir(a.Store), 0o777); err != nil {
		return nil, suggest.Mistakef("make the folder of the store: %w", err)
	}
	store, err := results.Open(ctx, results.Options{Path: a.Store, Environment: a.Env})
	if errors.Is(err, results.ErrForeign) {
		return nil, suggest.Mistakef("%w", err)
	}
	if err != nil {
		return nil, err
	}
	a.opened = append(a.opened, store)
	return store, nil
}
