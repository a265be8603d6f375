// Package sheet reads the documentation sheet, which has one row a column, and
// the sheet of custom checks. Both are CSV files as spreadsheets save them.
//
// A file that cannot be understood at all is refused. A mistake in a row is kept
// with that row's table or tag, so that it costs no other table its checks.
package sheet

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"dqsweep/catalog"
)

// Sheet holds the documented tables by their full names, in lower case.
type Sheet map[string]*Table

// Table is what the sheet says of one table.
type Table struct {
	// Columns have a type only if the sheet gives one. Their Comment is the description alone.
	Columns []catalog.Column
	Product string
	// Owners are names as written, such as @anna or anna@example.com.
	Owners []string
	// Settings holds the filled cells under schedule, lag, state, max_age and priority.
	Settings map[string]string
	// Err is a mistake that leaves the table's documentation in doubt.
	Err error
}

var documentation = layout{
	required:   []string{"table", "column"},
	meaningful: []string{"key", "required", "period", "min", "max", "values", "pattern", "references", "segment", "skip"},
}

// Read reads the documentation sheet.
func Read(path string) (Sheet, error) {
	rows, err := documentation.read(path)
	if err != nil {
		return nil, err
	}
	sheet, name := Sheet{}, ""
	for _, r := range rows {
		// Merged cells name their table on the first row only.
		name = cmp.Or(strings.ToLower(r.cells["table"]), name)
		tags := r.tags()
		if r.cells["column"] == "" && reflect.DeepEqual(tags, catalog.Tags{}) {
			continue // a heading, a note, or a row for the table's owners
		}
		if !strings.Contains(name, ".") {
			return nil, fmt.Errorf("%s: write the table as database.table, not %q", r.place, name)
		}
		if sheet[name] == nil {
			sheet[name] = &Table{Settings: map[string]string{}}
		}
		table := sheet[name]
		table.Err = cmp.Or(table.Err, table.add(r, tags))
	}
	if len(sheet) == 0 {
		return nil, fmt.Errorf("%s has no rows under its header", path)
	}
	return sheet, nil
}

func (t *Table) add(r row, tags catalog.Tags) error {
	if err := r.checkLength(); err != nil {
		return err
	}
	column := catalog.Column{Name: r.cells["column"], Type: catalog.ParseType(r.cells["type"]), Tags: tags}
	column.Comment = r.cells["description"]
	t.Product = cmp.Or(t.Product, r.cells["product"])
	for _, owner := range strings.FieldsFunc(r.cells["owners"], func(c rune) bool { return strings.ContainsRune(",; \n", c) }) {
		if !slices.Contains(t.Owners, owner) {
			t.Owners = append(t.Owners, owner)
		}
	}
	for _, header := range settingHeaders {
		if cell := r.cells[header]; cell != "" {
			t.Settings[header] = cell
		}
	}
	earlier := slices.IndexFunc(t.Columns, func(c catalog.Column) bool { return strings.EqualFold(c.Name, column.Name) })
	switch {
	case column.Name == "":
		return fmt.Errorf("%s declares a check but names no column", r.place)
	case earlier < 0:
		t.Columns = append(t.Columns, column)
	case !reflect.DeepEqual(t.Columns[earlier].Tags, tags):
		return fmt.Errorf("%s describes the column %s again, differently; keep one row", r.place, column.Name)
	}
	return nil
}

var (
	yes = []string{"yes", "y", "true", "t", "1", "1.0", "x", "+", "✓", "✔", "да", "д", "истина", "х"}
	no  = []string{"", "no", "n", "false", "f", "0", "0.0", "-", "–", "—", "нет", "н", "ложь"}
)

func (r row) tags() catalog.Tags {
	tags := catalog.Tags{Min: r.cells["min"], Max: r.cells["max"], Match: r.cells["pattern"], Ref: r.cells["references"]}
	flag := func(header string, tag catalog.Tag) bool {
		cell := strings.ToLower(r.cells[header])
		if slices.Contains(yes, cell) || strings.EqualFold(cell, string(tag)) {
			return true
		}
		if !slices.Contains(no, cell) {
			tags.Fault(tag, fmt.Sprintf("%s: %s is %q; write yes or leave it empty", r.place, header, r.cells[header]))
		}
		return false
	}
	list := func(text string, tag catalog.Tag) []string {
		values, err := catalog.ParseList(text)
		if err != nil {
			tags.Fault(tag, fmt.Sprintf("%s: %v", r.place, err))
		}
		return values
	}
	tags.Key = flag("key", catalog.TagPK)
	tags.NotNull = flag("required", catalog.TagNotNull)
	tags.Period = flag("period", catalog.TagPeriod)
	tags.Segment = flag("segment", catalog.TagSegment)
	tags.In = list(r.cells["values"], catalog.TagIn)
	tags.Skip = list(strings.ToLower(r.cells["skip"]), catalog.TagSkip)
	return tags
}

// Apply gives a table's columns what the sheet says and their comments do not.
// It returns the documented columns that the table lacks.
func (s Sheet) Apply(table *catalog.Table) (lacking []catalog.Column, err error) {
	documented := s[strings.ToLower(table.FullName())]
	if documented == nil {
		return nil, nil
	}
	for _, described := range documented.Columns {
		column := table.Column(described.Name)
		if column == nil {
			lacking = append(lacking, described)
			continue
		}
		column.Tags = column.Tags.Or(described.Tags)
		// Folder names have no types, so what was guessed from them yields to the sheet.
		if column.Partition && !table.InHive && described.Type.Kind != catalog.Opaque {
			column.Type = described.Type
		}
	}
	return lacking, documented.Err
}
