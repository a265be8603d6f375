package sheet

import (
	"fmt"
	"regexp"
	"slices"

	"dqsweep/internal/suggest"
	"dqsweep/internal/workbook"
)

// row is one row under a header.
type row struct {
	// place names the file, tab and row, for messages.
	place string
	// cells holds the filled cells by their headers.
	cells map[string]string
	// fault says why the cells cannot be trusted.
	fault string
}

// section is the rows of one tab.
type section struct {
	tab  string
	rows []row
}

// form finds the rows of one kind of sheet among titles, notes and other tabs.
type form struct {
	layout
	vocabulary
	// accepts tells whether a row with these headers starts the rows of a tab.
	accepts func(tab string, headers []string) bool
}

func (f form) isHeader(cells []string) bool { return f.accepts("", f.headers(cells)) }

func hasAll(headers, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(header string) bool { return !slices.Contains(headers, header) })
}

// sections reads the wanted tabs, or all that have a header. It tells of those that nearly have one.
func (f form) sections(name string, tabs []workbook.Tab, wanted []string, warn func(string, ...any)) (sections []section, err error) {
	var names []string
	var unread []error
	for _, tab := range tabs {
		names = append(names, tab.Name)
		named := slices.Contains(wanted, tab.Name)
		if len(wanted) > 0 && tab.Name != "" && !named {
			continue
		}
		place := name
		if tab.Name != "" {
			place += fmt.Sprintf(", tab %q", tab.Name)
		}
		start := slices.IndexFunc(tab.Rows, func(r workbook.Row) bool { return f.accepts(tab.Name, f.headers(r.Cells)) })
		if start < 0 {
			if nearly, err := f.lacksHeader(place, tab); named {
				return nil, err
			} else if nearly {
				unread = append(unread, err)
			}
			continue
		}
		tab.Rows = tab.Rows[start:]
		rows, err := f.rows(place, tab)
		if err != nil {
			return nil, err
		}
		sections = append(sections, section{tab.Name, rows})
	}
	for _, tab := range wanted {
		if !slices.Contains(names, tab) && !slices.Contains(names, "") {
			return nil, fmt.Errorf("%s: sheets.tabs names an %w", name, suggest.Unknown("tab", tab, names))
		}
	}
	if len(sections) == 0 {
		_, err := f.lacksHeader(name, workbook.Tab{})
		return nil, append(unread, err)[0]
	}
	for _, err := range unread {
		warn("a tab is not read: " + err.Error())
	}
	return sections, nil
}

// lacksHeader explains why a tab has no header, and tells whether some row comes near to one.
func (f form) lacksHeader(place string, tab workbook.Tab) (nearly bool, err error) {
	const remedy = "rename a header, or map it in sheets.headers"
	for _, r := range tab.Rows {
		headers := slices.DeleteFunc(f.headers(r.Cells), func(header string) bool {
			return !slices.Contains(f.required, header) && !slices.Contains(f.meaningful, header)
		})
		for _, header := range f.required {
			if len(headers) > 1 && !slices.Contains(headers, header) {
				return true, fmt.Errorf("%s, row %d: the header row lacks %q; %s", place, r.Number, header, remedy)
			}
		}
	}
	return false, fmt.Errorf("%s has no header row with %q and %q; %s", place, f.required[0], f.required[1], remedy)
}

// rows reads a tab that starts with its header. A header further down replaces it.
func (f form) rows(place string, tab workbook.Tab) (rows []row, err error) {
	var header []string
	var positions map[string]int
	for i, raw := range tab.Rows {
		r := row{place: fmt.Sprintf("%s, row %d", place, raw.Number), cells: map[string]string{}, fault: raw.Fault}
		cells := make([]string, len(raw.Cells))
		for x, cell := range raw.Cells {
			if cells[x] = workbook.Text(cell); cells[x] != "" && x >= len(header) && tab.Delimited && r.fault == "" {
				r.fault = "the row has more cells than the header; put a cell that holds the separator in quotes"
			}
		}
		if tab.Delimited && r.fault == "" && slices.ContainsFunc(cells, swallowedRow.MatchString) {
			r.fault = "a cell runs on over the next rows; close the quote that it opens"
		}
		for name, x := range positions {
			if x < len(cells) && cells[x] != "" {
				r.cells[name] = cells[x]
			}
		}
		switch {
		case i == 0 || f.repeatsHeader(cells, header, positions) && !r.hasType():
			header = cells
			if positions, err = f.positions(f.vocabulary, cells); err != nil {
				return nil, fmt.Errorf("%s: %w", r.place, err)
			}
		case len(r.cells) > 0:
			rows = append(rows, r)
		}
	}
	return rows, nil
}

// swallowedRow matches a cell in which a line starts as a row does. To CSV, an unclosed
// quote and a later 5" are only one long cell.
var swallowedRow = regexp.MustCompile(`\n(\w+\.\w+)?(,\w+,|;\w+;)`)

// repeatsHeader asks for more of a header in a new order, since a row's own
// cells may spell two, as the column "field" of the product "Витрина" does.
func (f form) repeatsHeader(cells, header []string, positions map[string]int) bool {
	headers := f.headers(cells)
	moved := slices.ContainsFunc(f.required, func(name string) bool { return slices.Index(headers, name) != positions[name] })
	headers = slices.DeleteFunc(headers, func(name string) bool { return name == "" })
	return slices.Equal(cells, header) || hasAll(headers, f.required) && (!moved || len(headers) > len(f.required))
}
