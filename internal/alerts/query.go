package alerts

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"dqsweep/catalog"
	"dqsweep/internal/checks"
	"dqsweep/internal/incidents"
)

// maxQuery is the longest query to show. Part of one would be worse than none.
const maxQuery = 900

// query is Spark SQL for a person to paste. dqsweep never runs it.
type query struct {
	Custom []checks.Custom
	incidents.Batch
	incidents.News
	Table  *catalog.Table
	column *catalog.Column
	// name is the column's, quoted.
	name string

	selected string
	where    []string
	tail     string
}

// query returns SQL that finds the rows of a fault, or "" if there are none to find.
func (run Run) query(news incidents.News, batch incidents.Batch) string {
	q := &query{Custom: run.Custom, Batch: batch, News: news, Table: batch.Table, column: batch.Table.Column(news.Column), name: quoteName(news.Column), selected: "*"}
	if news.Fault.Rows == 0 || len(q.Table.Columns) == 0 || news.Column != "" && q.column == nil || !q.inPeriod(news.Fault.Period) {
		return ""
	}
	if narrow := kinds[kindOf(news.Key)].narrow; narrow != nil {
		narrow(q)
	}
	text := "SELECT " + q.selected + " FROM " + q.table()
	if len(q.where) > 0 {
		text += " WHERE " + strings.Join(q.where, " AND ")
	}
	if text = strings.TrimSpace(text + " " + q.tail); q.selected == "" || slices.Contains(q.where, "()") || utf8.RuneCountInString(text) > maxQuery {
		return ""
	}
	return text
}

func (q *query) table() string { return quoteName(q.Table.Database) + "." + quoteName(q.Table.Name) }

func (q *query) and(format string, args ...any) {
	q.where = append(q.where, fmt.Sprintf(format, args...))
}

// inPeriod names the period as its partitions spell it, so that the query reads no others.
func (q *query) inPeriod(period catalog.Period) (known bool) {
	if q.Dating.DateColumn != "" {
		q.and("to_date(%s) = '%s'", quoteName(q.Dating.DateColumn), period)
		return true
	}
	for _, name := range q.Dating.Columns {
		position := slices.IndexFunc(q.Table.PartitionColumns(), func(c catalog.Column) bool { return c.Name == name })
		var values []string
		for _, partition := range q.Partitions {
			if position >= 0 && position < len(partition.Values) && q.Dating.PeriodOf(partition) == period {
				values = append(values, literal(q.Table.Column(name).Type, partition.Values[position].Text))
			}
		}
		switch values = slices.Compact(slices.Sorted(slices.Values(values))); len(values) {
		case 0:
			return false
		case 1:
			q.and("%s = %s", quoteName(name), values[0])
		default:
			q.and("%s IN (%s)", quoteName(name), strings.Join(values, ", "))
		}
	}
	return true
}

// matching returns the condition that a row has the values of a sample or a segment.
func (q *query) matching(cells []cell) string {
	var terms []string
	for _, c := range cells {
		if column := q.Table.Column(c.name); c.value == nil || column == nil {
			terms = append(terms, quoteName(c.name)+" IS NULL")
		} else {
			terms = append(terms, quoteName(c.name)+" = "+literal(column.Type, c.String()))
		}
	}
	return strings.Join(terms, " AND ")
}

func quoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// Spark replaces ${…} before it parses a statement.
var stringEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "${", `$\{`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

func quoteString(text string) string { return "'" + stringEscapes.Replace(text) + "'" }

var numeral = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d+)?$`)

func literal(t catalog.Type, text string) string {
	if t.Numeric() && numeral.MatchString(text) {
		return text
	}
	return quoteString(text)
}

// cell is one value of a sample or a segment.
type cell struct {
	name  string
	value any
}

func (c cell) String() string {
	if c.value == nil {
		return "NULL"
	}
	return fmt.Sprint(c.value)
}

// objects reads a JSON array of flat objects, and keeps the order of their fields.
func objects(array []byte) (all [][]cell) {
	var raw []json.RawMessage
	_ = json.Unmarshal(array, &raw) // there may be none
	for _, object := range raw {
		decoder := json.NewDecoder(bytes.NewReader(object))
		decoder.UseNumber()
		var cells []cell
		for _, err := decoder.Token(); err == nil && decoder.More(); {
			name, _ := decoder.Token() // Unmarshal has vetted the text
			c := cell{name: fmt.Sprint(name)}
			err = decoder.Decode(&c.value)
			cells = append(cells, c)
		}
		all = append(all, cells)
	}
	return all
}
