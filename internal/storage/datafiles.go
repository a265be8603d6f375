package storage

import (
	"context"
	"errors"
	"io/fs"
	"regexp"
	"strings"

	"dqsweep/catalog"
	"dqsweep/measure"
)

// maxNesting stops a loop of symbolic links.
const maxNesting = 16

var acidFolder = regexp.MustCompile(`^(base_\d+|(delete_)?delta_\d+_\d+)(_.*)?$`)

// Hidden reports whether Hive and Spark pass over the entry.
func (e Entry) Hidden() bool {
	return strings.HasPrefix(e.Name, "_") || strings.HasPrefix(e.Name, ".") ||
		strings.HasSuffix(e.Name, "._COPYING_") || !e.Dir && e.Size == 0
}

// Transactional reports whether the entry marks a Hive ACID, Delta or Hudi folder.
func (e Entry) Transactional() bool {
	return e.Dir && (e.Name == "_delta_log" || e.Name == ".hoodie" || acidFolder.MatchString(e.Name))
}

// DataFiles lists the files that hold the rows under a location. Nested folders
// count, because Hive's UNION writes into them. A missing location has no files.
func DataFiles(ctx context.Context, fsys FS, location string) ([]catalog.File, error) {
	return dataFiles(ctx, fsys, location, 0)
}

func dataFiles(ctx context.Context, fsys FS, dir string, depth int) ([]catalog.File, error) {
	if depth > maxNesting {
		return nil, measure.Errorf(measure.StorageFailed, "%s is nested more than %d folders deep", dir, maxNesting)
	}
	entries, err := fsys.List(ctx, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, measure.AsError(err, measure.StorageFailed)
	}
	var files []catalog.File
	for _, entry := range entries {
		switch {
		case entry.Transactional():
			return nil, DeadRows(dir, entry)
		case entry.Hidden():
		case entry.Dir:
			nested, err := dataFiles(ctx, fsys, Join(dir, entry.Name), depth+1)
			if err != nil {
				return nil, err
			}
			files = append(files, nested...)
		default:
			files = append(files, entry.In(dir))
		}
	}
	return files, nil
}

// In returns the entry as a data file of the given folder.
func (e Entry) In(dir string) catalog.File {
	return catalog.File{Path: Join(dir, e.Name), Size: e.Size, Modified: e.Modified, ErasureCoded: e.ErasureCoded}
}

// DeadRows is the error for a folder in which marker shows a transactional table.
func DeadRows(dir string, marker Entry) error {
	return measure.Errorf(measure.UnsupportedFile,
		"%s holds %s, so its files keep deleted rows; check this transactional table through Hive and Spark", dir, marker.Name)
}
