package sheet

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"dqsweep/catalog"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("(-want +got):\n%s", difference)
	}
}

func mentions(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("%q is missing from: %v", part, got)
		}
	}
}

// newReader returns a Reader and its log.
func newReader(options Options) (Reader, *bytes.Buffer) {
	var log bytes.Buffer
	return Reader{Options: options, Log: slog.New(slog.NewTextHandler(&log, nil))}, &log
}

func readFile(t *testing.T, r Reader, content string) (Sheet, error) {
	path := filepath.Join(t.TempDir(), "sheet")
	must(t, os.WriteFile(path, []byte(content), 0o666))
	return r.Read(t.Context(), path)
}

func read(t *testing.T, content string) Sheet {
	t.Helper()
	r, _ := newReader(Options{})
	s, err := readFile(t, r, content)
	must(t, err)
	return s
}

// outline is all that a sheet says, as lines of text.
func outline(s Sheet) (lines []string) {
	for _, name := range s.Names() {
		table := s[name]
		lines = append(lines, fmt.Sprintf("%s %q %q %v %v", name, table.Product, table.Owners, table.Settings, table.Err))
		for _, c := range table.Columns {
			lines = append(lines, fmt.Sprintf("  %s %s %t %s %v", c.Name, c.Type.Name, c.Partition, catalog.FormatComment(c.Tags, c.Comment, "|"), c.Tags.Faults))
		}
	}
	return lines
}

func parseCSV(t *testing.T, text string) [][]string {
	reader := csv.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	must(t, err)
	return rows
}

func asCSV(t *testing.T, rows [][]string, separator rune) string {
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma = separator
	must(t, w.WriteAll(rows))
	return text.String()
}

type tab struct {
	name string
	rows [][]string
}

// asXLSX writes tabs as a spreadsheet does, with numbers as numbers.
func asXLSX(t *testing.T, tabs ...tab) string {
	file := excelize.NewFile()
	for _, tab := range tabs {
		_, err := file.NewSheet(tab.name)
		must(t, err)
		for y, row := range tab.rows {
			for x, cell := range row {
				address, err := excelize.CoordinatesToCellName(x+1, y+1)
				must(t, err, file.SetCellDefault(tab.name, address, cell))
			}
		}
	}
	saved, err := file.WriteToBuffer()
	must(t, err)
	return saved.String()
}
