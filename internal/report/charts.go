package report

import (
	"cmp"
	"context"
	"slices"

	"dqsweep/catalog"
	"dqsweep/results"
)

// minCharts is a table's room for charts, however many tables there are.
const minCharts = 6

// line identifies a series within its table.
type line struct {
	results.Scope
	metric, segment string
}

// The row count is charted once: `rows` has every period, and the anomaly has the band.
var (
	rowCount   = line{Scope: results.Scope{Check: "rows"}}
	rowAnomaly = line{Scope: results.Scope{Check: "anomaly"}, metric: "rows"}
)

func lineOf(r *results.Result) line { return line{scopeOf(r), r.Metric, string(r.Segment)} }

// charts returns the charts that there is room for, and counts the others.
func (t *table) charts(ctx context.Context, all []results.Series, current []results.Result) (charts []Chart, more int, err error) {
	if len(t.periods) == 0 {
		return nil, 0, nil
	}
	places := map[catalog.Period]int{}
	for i, p := range t.periods {
		places[p.period] = i
	}
	marks, ranks := t.marks(places), t.ranks(current)
	key := func(s results.Series) line { return line{s.Scope, s.Metric, s.Segment} }
	series := slices.DeleteFunc(slices.Clone(all), func(s results.Series) bool { return ranks[key(s)] == 0 })
	slices.SortStableFunc(series, func(a, b results.Series) int { return cmp.Compare(ranks[key(a)], ranks[key(b)]) })
	chosen := series[:min(len(series), t.share(roomForPoints/t.days, minCharts)+1)]
	points, err := t.Store.Points(ctx, chosen, t.periods[0].period, t.To)
	if err != nil {
		return nil, 0, err
	}
	for i, s := range chosen {
		chart := Chart{Subject: subjectOf(s.Scope, s.Metric, []byte(s.Segment)), Marks: marks[key(s)]}
		chart.Values = figuresOf(points[i], places, func(p results.Point) *float64 { return p.Value })
		if s.Metric != "" { // the bounds of other checks are of the column, not of the count
			chart.Low = figuresOf(points[i], places, func(p results.Point) *float64 { return p.Low })
			chart.High = figuresOf(points[i], places, func(p results.Point) *float64 { return p.High })
		}
		if key(s) == rowAnomaly && len(charts) > 0 && charts[0].Check == rowCount.Check {
			charts[0].Low, charts[0].High = chart.Low, chart.High
		} else if chart.Values != nil {
			charts = append(charts, chart)
		}
	}
	return charts, len(series) - len(chosen), nil
}

func (t *table) marks(places map[catalog.Period]int) map[line]map[int]results.Status {
	rows := map[int]results.Status{}
	marks := map[line]map[int]results.Status{rowCount: rows, rowAnomaly: rows}
	for i := range t.bad {
		if r, key := &t.bad[i], lineOf(&t.bad[i]); r.Status != results.Error {
			if marks[key] == nil {
				marks[key] = map[int]results.Status{}
			}
			marks[key][places[r.Period]] = r.Status
		}
	}
	return marks
}

// ranks orders what is worth a chart, from 1: the row count, what was bad (the
// latest first), the means, the other metrics, and those of segments.
func (t *table) ranks(current []results.Result) map[line]int {
	ranks := map[line]int{rowCount: 1, rowAnomaly: 2}
	add := func(r *results.Result) {
		if key := lineOf(r); ranks[key] == 0 && r.Status != results.Error {
			ranks[key] = len(ranks) + 1
		}
	}
	for i := range slices.Backward(t.bad) {
		add(&t.bad[i])
	}
	for _, wanted := range []func(*results.Result) bool{
		func(r *results.Result) bool { return r.Metric == "mean" && len(r.Segment) == 0 },
		func(r *results.Result) bool { return r.Metric != "" && len(r.Segment) == 0 },
		func(r *results.Result) bool { return r.Metric != "" },
	} {
		for i := range current {
			if wanted(&current[i]) {
				add(&current[i])
			}
		}
	}
	return ranks
}
