package alerts

import (
	"fmt"
	"slices"
	"strings"

	"dqsweep/catalog"
	"dqsweep/internal/incidents"
)

// kind is what alerts know of a kind of check, beside its words in the phrasebooks.
// A kind that is in neither is shown by its result's own message, with a query of its period.
type kind struct {
	// allowed returns what the column's tags declare.
	allowed func(catalog.Tags) string
	// narrow makes a query of the period find the bad rows, or the cause.
	narrow func(*query)
}

var kinds = map[string]kind{
	"not_null":            {narrow: (*query).unfilled},
	"duplicates":          {narrow: (*query).repeats},
	"duplicates window":   {narrow: (*query).sampled},
	"outliers":            {narrow: (*query).extremes},
	"range declared":      {narrow: (*query).outsideDeclared, allowed: func(t catalog.Tags) string { return t.Min + ".." + t.Max }},
	"range learned":       {narrow: (*query).outsideLearned},
	"domain declared":     {narrow: (*query).unlisted},
	"domain learned":      {narrow: (*query).sampled},
	"extra_keys declared": {narrow: (*query).orphans, allowed: func(t catalog.Tags) string { return t.Ref }},
	"extra_keys learned":  {narrow: (*query).sampled},
	"lost_keys":           {narrow: (*query).valueCounts},
	"anomaly":             {narrow: (*query).metric},
	"freshness":           {narrow: (*query).none},
	"schema":              {narrow: (*query).none},
	"sql":                 {narrow: (*query).custom},
}

// kindOf returns the key of a check in kinds and in the phrasebooks.
func kindOf(key incidents.Key) string {
	if key.Check == "sql" || key.Check == incidents.Unevaluated {
		return key.Check // the rule is a name or a reason
	}
	return strings.TrimSpace(key.Check + " " + key.Rule)
}

// none is for a fault that is in no row.
func (q *query) none() { q.selected = "" }

func (q *query) unfilled() {
	switch kind := q.column.Type.Kind; {
	case slices.Contains(q.Dating.Columns, q.column.Name):
		q.where = []string{q.name + " IS NULL"} // such rows are in no period
	case kind == catalog.String || kind == catalog.Char:
		q.and("coalesce(%s, '') = ''", q.name)
	default:
		q.and("%s IS NULL", q.name)
	}
}

func (q *query) repeats() {
	var key []string
	for _, column := range q.Table.Columns {
		if column.Tags.Key {
			key = append(key, quoteName(column.Name))
		}
	}
	q.selected, q.tail = strings.Join(key, ", ")+", count(*)", "GROUP BY "+strings.Join(key, ", ")+" HAVING count(*) > 1"
}

// sampled finds the rows that are like the samples.
func (q *query) sampled() {
	var alike []string
	for _, sample := range objects(q.Fault.Samples) {
		alike = append(alike, q.matching(sample))
	}
	if len(alike) > 0 {
		q.and("(%s)", strings.Join(alike, " OR "))
	}
}

func (q *query) extremes() {
	q.and("%s IS NOT NULL", q.name)
	q.selected = fmt.Sprintf("*, abs(%[1]s - percentile_approx(%[1]s, 0.5) OVER ()) AS off_median", q.name)
	q.tail = fmt.Sprintf("ORDER BY off_median DESC LIMIT %.0f", q.Fault.Value)
}

func (q *query) outsideDeclared() {
	var breaches []string
	if low := q.column.Tags.Min; low != "" {
		breaches = append(breaches, q.name+" < "+literal(q.column.Type, low))
	}
	if high := q.column.Tags.Max; high != "" {
		side := q.name
		if _, err := catalog.ParsePeriod(high); err == nil && (q.column.Type.Kind == catalog.Timestamp || q.column.Type.Kind == catalog.TimestampNTZ) {
			side = "to_date(" + side + ")" // the last day counts whole
		}
		breaches = append(breaches, side+" > "+literal(q.column.Type, high))
	}
	q.and("(%s)", strings.Join(breaches, " OR "))
}

func (q *query) outsideLearned() {
	if q.Fault.Low != nil && q.Fault.High != nil {
		q.and("%s NOT BETWEEN %g AND %g", q.name, *q.Fault.Low, *q.Fault.High)
	}
}

func (q *query) unlisted() {
	var breaches, values []string
	for _, value := range q.column.Tags.In {
		values = append(values, literal(q.column.Type, value))
	}
	if len(values) > 0 {
		breaches = append(breaches, q.name+" NOT IN ("+strings.Join(values, ", ")+")")
	}
	if pattern := q.column.Tags.Match; pattern != "" {
		breaches = append(breaches, q.name+" NOT RLIKE "+quoteString("^(?:"+pattern+")$"))
	}
	q.and("(%s)", strings.Join(breaches, " OR "))
}

func (q *query) orphans() {
	if ref := strings.SplitN(q.column.Tags.Ref, ".", 3); len(ref) == 3 {
		// One NULL in the reference would make NOT IN find nothing.
		q.and("%s NOT IN (SELECT %[2]s FROM %s.%s WHERE %[2]s IS NOT NULL)", q.name, quoteName(ref[2]), quoteName(ref[0]), quoteName(ref[1]))
	}
}

func (q *query) valueCounts() { q.selected, q.tail = q.name+", count(*)", "GROUP BY "+q.name }

func (q *query) metric() {
	for _, segment := range objects([]byte("[" + q.Segment + "]")) {
		q.and("%s", q.matching(segment))
	}
	switch q.Fault.Metric {
	case "null_share":
		q.and("%s IS NULL", q.name)
	case "zero_share":
		q.and("%s = 0", q.name)
	}
}

func (q *query) custom() {
	for _, custom := range q.Custom {
		if custom.Name != q.Rule || !strings.EqualFold(custom.Table, q.Name) {
			continue
		}
		// A query counts rows in its own way, and a comment or a parameter would not survive on one line.
		if q.and("NOT (%s)", strings.TrimSpace(custom.Condition)); custom.Condition == "" || strings.Contains(custom.Condition, "--") || strings.Contains(custom.Condition, "{") {
			q.selected = ""
		}
	}
}
