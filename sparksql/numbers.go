package sparksql

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"dqsweep/measure"
)

// Spark's exact percentiles hold a column in memory. Here a sketch only brackets
// each quantile; the rows between the brackets are counted, and those inside are sorted.
//
// The sketch errs by 1/2000 of the rows at most, and a bracket reaches six times as far.
var marks = []float64{
	0, .001, .002, .003, .005, .01, .02, .05, .097, .103, .2, .3, .4, .497,
	.503, .6, .7, .8, .897, .903, .95, .98, .99, .995, .997, .998, .999, 1,
}

// The marks are values of the column. So the k-th distinct one from either end
// has k distinct samples at or beyond it, and the other rows need not be sorted.
const bracketsSQL = `
SELECT period, spec, total, {brackets},
  coalesce(try_element_at(array_distinct(marks), {samples}), double('Infinity')) AS lowest,
  coalesce(try_element_at(array_distinct(marks), -{samples}), double('-Infinity')) AS highest
FROM (
  SELECT period, spec, count(*) AS total, percentile_approx(v, array({marks}), 2000) AS marks
  FROM ({numbers})
  WHERE {finite}
  GROUP BY period, spec
)`

// A quantile that fell between the brackets would be NULL, and so an error.
const quantilesSQL = `
SELECT period, spec,
  min(IF(inside AND (total + 9) DIV 10 BETWEEN upto - n + 1 AND upto, at, NULL)) AS p10,
  min(IF(inside AND (total + 1) DIV 2 BETWEEN upto - n + 1 AND upto, at, NULL)) AS p50,
  min(IF(inside AND (9 * total + 9) DIV 10 BETWEEN upto - n + 1 AND upto, at, NULL)) AS p90
FROM (
  SELECT *, sum(n) OVER (PARTITION BY period, spec ORDER BY at, inside DESC ROWS UNBOUNDED PRECEDING) AS upto
  FROM (
    SELECT period, spec, total, inside, at, count(*) AS n
    FROM (
      SELECT *, CASE WHEN inside THEN v WHEN v > high90 THEN high90 WHEN v > high50 THEN high50 WHEN v > high10 THEN high10 ELSE double('-Infinity') END AS at
      FROM (
        SELECT /*+ BROADCAST(b) */ *, v BETWEEN low10 AND high10 OR v BETWEEN low50 AND high50 OR v BETWEEN low90 AND high90 AS inside
        FROM ({numbers}) JOIN {view}_brackets b USING (period, spec)
        WHERE {finite}
      )
    )
    GROUP BY period, spec, total, inside, at
  )
)
GROUP BY period, spec`

// The groups are finer than both the bins and the rings, so measure.Bin and
// measure.Ring of any one value place its whole group. A logarithm may be off by
// one, so it only chooses a power of two to divide by or to compare with.
const shapeSQL = `
SELECT period, spec, p10, p50, p90, count(*) AS n, min(v) AS low, max(v) AS high, {mean} AS mean
FROM (
  SELECT *, floor(log2(size)) AS octave, IF(spread > 0 AND distance >= spread, floor(log2(distance) - log2(spread) + 0.5D), NULL) AS edge
  FROM (
    SELECT /*+ BROADCAST(q) */ *, least(greatest(abs(v), pow(2, -21)), pow(2, 65)) AS size,
      least(abs(v - p50), {largest}) AS distance, p90 - p10 AS spread
    FROM ({numbers}) LEFT JOIN {view}_quantiles q USING (period, spec)
    WHERE v IS NOT NULL
  )
)
GROUP BY period, spec, p10, p50, p90, IF({finite}, signum(v), v), octave, floor(size / pow(2, octave) * 8),
  v < p50, edge, distance >= spread * pow(2, edge DIV 3) * pow(2, edge DIV 3) * pow(2, edge - edge DIV 3 * 2)`

const extremesSQL = `
SELECT DISTINCT period, spec, side, place, {texts} AS cells
FROM (
  SELECT *, dense_rank() OVER (PARTITION BY period, spec, side ORDER BY -side * v{slots}) AS place
  FROM (
    SELECT {distinct}period, spec, side, v{selected}
    FROM (SELECT /*+ BROADCAST(b) */ * FROM ({numbers}) JOIN {view}_brackets b USING (period, spec) WHERE {finite} AND (v <= lowest OR v >= highest))
    LATERAL VIEW explode(array(-1, 1)) AS side
    WHERE IF(side < 0, v <= lowest, v >= highest)
  )
)
WHERE place <= {samples}`

// numbers describes all the numeric columns in four scans, or three without samples.
func (p *plan) numbers(specs []int) *step {
	sampled := slices.DeleteFunc(slices.Clone(specs), func(i int) bool { return p.Specs[i].Samples <= 0 })
	c := p.cells(sampled, p.sampled)
	// Equal samples have equal ranks, so a common one would not be cut short unless it were made distinct first.
	distinct := ""
	if slices.ContainsFunc(sampled, func(i int) bool { return len(p.Specs[i].Show) == 0 }) {
		distinct = "DISTINCT "
	}
	sql := func(template string, specs []int) string {
		return fill(template, "numbers", p.stacked(specs, func(c *column) string { return "double(" + c.Alias + ")" }),
			"view", p.own.View, "finite", finite("v"), "mean", mean("v"), "largest", doubleLiteral(math.MaxFloat64),
			"marks", list(marks, doubleLiteral), "brackets", brackets(), "samples", strconv.Itoa(max(p.mostSamples(specs), 1)),
			"distinct", distinct, "selected", c.selected(), "slots", c.names(), "texts", c.texts())
	}
	s := p.newStep("distributions", specs,
		statement{SQL: sql(bracketsSQL, specs), Keep: p.own.View + "_brackets"},
		statement{SQL: sql(quantilesSQL, specs), Keep: p.own.View + "_quantiles"},
		statement{SQL: sql(shapeSQL, specs)})
	if len(sampled) > 0 {
		s.Statements = append(s.Statements, statement{SQL: sql(extremesSQL, sampled)})
	}
	s.read = func(r row, measurements []measure.Measurement) error {
		d := distribution(&measurements[r.Spec])
		switch {
		case r.Side < 0:
			return c.place(&d.Lowest, r, p.Specs[r.Spec].Samples)
		case r.Side > 0:
			return c.place(&d.Highest, r, p.Specs[r.Spec].Samples)
		}
		return addGroup(d, r)
	}
	s.finish = func(measurements []measure.Measurement) {
		for _, i := range specs {
			distribution(&measurements[i])
		}
	}
	return s
}

// stacked has a row for each row and spec, with a value v made of the spec's column.
func (p *plan) stacked(specs []int, value func(*column) string) string {
	pairs := list(specs, func(i int) string { return fmt.Sprintf("%d, %s", i, value(p.own.column(p.Specs[i].Column))) })
	return fmt.Sprintf("SELECT * FROM %s LATERAL VIEW stack(%d, %s) AS spec, v", p.rows(), len(specs), pairs)
}

func brackets() string {
	var ends []string
	for _, percent := range []int{10, 50, 90} {
		above, _ := slices.BinarySearch(marks, float64(percent)/100)
		ends = append(ends, fmt.Sprintf("marks[%d] AS low%d, marks[%d] AS high%[2]d", above-1, percent, above))
	}
	return strings.Join(ends, ", ")
}

func distribution(m *measure.Measurement) *measure.Distribution {
	if m.Distribution == nil {
		m.Distribution = &measure.Distribution{}
	}
	return m.Distribution
}

// addGroup adds one row of shapeSQL.
func addGroup(d *measure.Distribution, r row) error {
	low, high := float64(r.Low), float64(r.High)
	switch {
	case math.IsNaN(low):
		d.NaN += r.N
		return nil
	case math.IsInf(low, 1):
		d.PosInf += r.N
		return nil
	case math.IsInf(low, -1):
		d.NegInf += r.N
		return nil
	case r.P10 == nil || r.P50 == nil || r.P90 == nil:
		return errors.New("a quantile fell outside its bracket; the rows may have changed during the run")
	case d.Finite == 0:
		d.Min, d.Max = low, high
	}
	d.P10, d.P50, d.P90 = float64(*r.P10), float64(*r.P50), float64(*r.P90)
	d.Min, d.Max = min(d.Min, low), max(d.Max, high)
	before := float64(d.Finite)
	d.Finite += r.N
	d.Mean = d.Mean*(before/float64(d.Finite)) + min(max(float64(r.Mean), low), high)*(float64(r.N)/float64(d.Finite))
	d.Mean = min(max(d.Mean, d.Min), d.Max)
	if low == 0 {
		d.Zeros += r.N
	}
	d.Histogram = tally(d.Histogram, measure.Bin(low), r.N)
	if ring, ok := measure.Ring(low, d.P50, d.P90-d.P10); ok && low < d.P50 {
		d.Below = tally(d.Below, ring, r.N)
	} else if ok {
		d.Above = tally(d.Above, ring, r.N)
	}
	return nil
}

func tally(tallies []measure.Tally, index int, n int64) []measure.Tally {
	at, found := slices.BinarySearchFunc(tallies, index, func(t measure.Tally, index int) int { return cmp.Compare(t.Index, index) })
	if !found {
		tallies = slices.Insert(tallies, at, measure.Tally{Index: index})
	}
	tallies[at].Count += n
	return tallies
}
