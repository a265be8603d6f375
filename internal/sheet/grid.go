package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dqsweep/internal/suggest"
)

const (
	maxBytes = 64 << 20
	// headerLines is how far down the header may stand, under titles and notes.
	headerLines = 20
)

// row is one line under the header.
type row struct {
	// place names the file and line, for messages.
	place string
	cells map[string]string
	// overlong is set if the line has cells beyond the header's.
	overlong bool
}

// layout names the headers of one kind of sheet.
type layout struct {
	required []string
	// meaningful headers change what is checked, so a near miss of one is refused, not ignored.
	meaningful []string
}

// read returns the rows of a CSV file.
func (l layout) read(path string) ([]row, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	// Spreadsheets separate cells as their locale likes; the header shows how.
	for _, separator := range ",;\t|" {
		reader := csv.NewReader(bytes.NewReader(text))
		reader.Comma, reader.FieldsPerRecord = separator, -1
		reader.TrimLeadingSpace = separator != '\t'
		if header := l.findHeader(reader); header != nil {
			if err := l.vet(header); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			return l.readRows(reader, header, path)
		}
	}
	return nil, fmt.Errorf("%s has no header row with the cells %q", path, l.required)
}

func readText(path string) ([]byte, error) {
	if strings.Contains(path, "://") {
		return nil, errors.New("only a local file can be read; download the sheet as CSV")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(encoding.UTF8Validator)), maxBytes+1))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return nil, fmt.Errorf("%s is not UTF-8 text; save it as \"CSV UTF-8\"", path)
	case len(text) > maxBytes:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxBytes>>20)
	}
	// Old Macintosh files end their lines with a bare carriage return.
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))), err
}

func (l layout) findHeader(reader *csv.Reader) []string {
	for range headerLines {
		record, _ := reader.Read() // a title need not be valid CSV
		if header := headings(record); l.isHeader(header) {
			return header
		}
	}
	return nil
}

func headings(record []string) []string {
	names := make([]string, len(record))
	for i, cell := range record {
		names[i] = strings.ToLower(clean(cell))
	}
	return names
}

func (l layout) isHeader(names []string) bool {
	return !slices.ContainsFunc(l.required, func(name string) bool { return !slices.Contains(names, name) })
}

func (l layout) vet(header []string) error {
	known := slices.Concat(l.required, l.meaningful)
	for i, name := range header {
		nearest, edits := suggest.Nearest(name, known)
		switch {
		case edits == 0 && slices.Contains(header[:i], name):
			return fmt.Errorf("the header %q stands twice; remove one", name)
		case edits <= (len(nearest)+1)/4 && !slices.Contains(header, nearest):
			return suggest.Unknown("header", name, known)
		}
	}
	return nil
}

func (l layout) readRows(reader *csv.Reader, header []string, path string) ([]row, error) {
	var rows []row
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w; put a cell that holds a quote in quotes, and double the inner one", path, err)
		}
		line, _ := reader.FieldPos(0)
		r := row{place: fmt.Sprintf("%s line %d", path, line), cells: map[string]string{}}
		for i, cell := range record {
			switch cell = clean(cell); {
			case cell == "":
			case i < len(header):
				r.cells[header[i]] = cell
			default:
				r.overlong = true
			}
		}
		if len(r.cells) > 0 && !l.isHeader(headings(record)) {
			rows = append(rows, r)
		}
	}
}

// clean drops the spaces, visible or not, that typing and pasting leave around a cell.
func clean(cell string) string {
	return strings.Trim(cell, " \t\n\u00a0\u202f\u200b\ufeff\x1a")
}

func (r row) checkLength() error {
	if r.overlong {
		return fmt.Errorf("%s has more cells than the header; put a cell that holds the separator in quotes", r.place)
	}
	return nil
}
