package results

import (
	"cmp"
	"context"
	"encoding/json"
	"math"

	"dqsweep/catalog"
)

// Filter selects results. A field that is left empty selects all.
type Filter struct {
	Tables []string
	// From and To are inclusive. A month is selected if any of its days is.
	From, To catalog.Period
	Checks   []string
	Statuses []Status
}

// Tables returns the names of the tables that have results, sorted.
func (s *Store) Tables(ctx context.Context) ([]string, error) {
	var names []string
	var name string
	err := eachRow(ctx, s.db, `SELECT name FROM tables WHERE environment = ? ORDER BY name`, []any{s.options.Environment}, []any{&name},
		func() error {
			names = append(names, name)
			return nil
		})
	return names, s.failed("read", err)
}

// Results calls visit with each selected result, by table and then by period.
func (s *Store) Results(ctx context.Context, filter Filter, visit func(Result) error) error {
	var r Result
	var segment, samples []byte
	var visitErr error
	err := eachRow(ctx, s.db, `SELECT t.name, r.period, c.kind, c.rule, c.column_name, c.metric, nullif(c.segment, ''),
			v.status, r.value, r.low, r.high, r.row_count, v.engine, v.reason, v.message, r.samples
		FROM tables t CROSS JOIN results r ON r.table_id = t.id
		JOIN checks c ON c.id = r.check_id JOIN verdicts v ON v.id = r.verdict_id
		WHERE t.environment = ?1 AND (?2 = '[]' OR t.name IN (SELECT value FROM json_each(?2)))
			AND r.period BETWEEN ?3 AND ?5 AND (r.period = ?3 OR r.period >= ?4)
			AND (?6 = '[]' OR c.kind IN (SELECT value FROM json_each(?6)))
			AND (?7 = '[]' OR v.status IN (SELECT value FROM json_each(?7)))
		ORDER BY t.name, r.period, r.check_id`,
		[]any{
			s.options.Environment, jsonList(filter.Tables), filter.From.Month(), filter.From, cmp.Or(filter.To, math.MaxInt32),
			jsonList(filter.Checks), jsonList(filter.Statuses),
		},
		[]any{
			&r.Table, &r.Period, &r.Check, &r.Rule, &r.Column, &r.Metric, &segment,
			&r.Status, &r.Value, &r.Low, &r.High, &r.Rows, &r.Engine, &r.Reason, &r.Message, &samples,
		},
		func() error {
			r.Segment, r.Samples = json.RawMessage(segment), json.RawMessage(samples)
			visitErr = visit(r)
			return visitErr
		})
	return cmp.Or(visitErr, s.failed("read", err))
}
