// Package folders is the catalog of a warehouse that is only a tree of files:
//
//	ROOT/database/table/[column=value/…]files
//
// The newest partition gives a table its layout and its columns.
package folders

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"dqsweep/internal/storage"
	"dqsweep/internal/suggest"
	"dqsweep/internal/warehouse"
	"dqsweep/measure"
)

// parallelTables is how many tables are described at once; the work is mostly waiting.
const parallelTables = 16

// Catalog implements warehouse.Catalog.
type Catalog struct {
	fs   storage.FS
	root string

	mu        sync.Mutex
	locations map[string]string
}

// New returns the catalog of the tree at root, an absolute path or an address.
func New(fsys storage.FS, root string) *Catalog { return &Catalog{fs: fsys, root: root} }

// Tables implements warehouse.Catalog.
func (c *Catalog) Tables(ctx context.Context) ([]string, error) {
	locations, err := c.tableLocations(ctx)
	return slices.Sorted(maps.Keys(locations)), err
}

func (c *Catalog) tableLocations(ctx context.Context) (map[string]string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.locations != nil {
		return c.locations, nil
	}
	databases, err := c.subfolders(ctx, c.root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, suggest.Mistakef("the warehouse folder %s does not exist", c.root)
	}
	if err != nil {
		return nil, err
	}
	locations := map[string]string{}
	for _, database := range databases {
		dir := storage.Join(c.root, database)
		tables, err := c.subfolders(ctx, dir)
		if err != nil {
			return nil, err
		}
		for _, table := range tables {
			if strings.Contains(table, "=") {
				return nil, suggest.Mistakef("%s is a table, not a database: the warehouse is the folder that holds database/table/", dir)
			}
			// Hive keeps the database "sales" in the folder "sales.db".
			name := strings.TrimSuffix(database, ".db") + "." + table
			if other, taken := locations[name]; taken {
				return nil, suggest.Mistakef("both %s and %s are the table %s; rename one", other, storage.Join(dir, table), name)
			}
			locations[name] = storage.Join(dir, table)
		}
	}
	if len(locations) == 0 {
		return nil, suggest.Mistakef("%s has no tables: it should hold folders such as database/table/", c.root)
	}
	c.locations = locations
	return locations, nil
}

func (c *Catalog) subfolders(ctx context.Context, dir string) ([]string, error) {
	entries, err := c.fs.List(ctx, dir)
	var names []string
	for _, entry := range entries {
		if entry.Dir && !entry.Hidden() && entry.Name != "lost+found" {
			names = append(names, entry.Name)
		}
	}
	return names, err
}

// Describe implements warehouse.Catalog.
func (c *Catalog) Describe(ctx context.Context, names []string) []warehouse.Description {
	locations, err := c.tableLocations(ctx)
	descriptions := make([]warehouse.Description, len(names))
	var group errgroup.Group
	group.SetLimit(parallelTables)
	for i, name := range names {
		group.Go(func() error {
			switch location := locations[name]; {
			case err != nil:
				descriptions[i].Err = err
			case location == "":
				descriptions[i].Err = fmt.Errorf("%s has no table %s", c.root, name)
			default:
				descriptions[i].Table, descriptions[i].Err = c.describe(ctx, name, location)
			}
			return nil
		})
	}
	_ = group.Wait() // each table keeps its own error
	return descriptions
}

// list returns a folder's entries; a folder that has vanished has none.
func (c *Catalog) list(ctx context.Context, dir string) ([]storage.Entry, error) {
	entries, err := c.fs.List(ctx, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, measure.AsError(err, measure.StorageFailed)
	}
	for _, entry := range entries {
		if entry.Transactional() {
			return nil, storage.DeadRows(dir, entry)
		}
	}
	return slices.DeleteFunc(entries, storage.Entry.Hidden), nil
}
