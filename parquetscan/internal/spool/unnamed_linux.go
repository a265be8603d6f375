package spool

import (
	"os"

	"golang.org/x/sys/unix"
)

// createUnnamed makes a file that never has a name, so that no moment of a kill can leave it behind.
func createUnnamed(dir string) (*os.File, error) {
	if file, err := os.OpenFile(dir, os.O_RDWR|unix.O_TMPFILE, 0o600); err == nil {
		return file, nil
	}
	return createUnlinked(dir) // not every file system can
}
