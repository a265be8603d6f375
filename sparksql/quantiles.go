package sparksql

import "fmt"

// Spark's exact percentiles hold a column in memory, and its sketch is slow. Here a sketch of
// a tenth of the rows only brackets each quantile; the rows between the brackets are counted,
// and those inside are sorted. So chance decides how much is sorted, and never an answer.
//
// The sketch errs by 1/2000 of the rows at most. A sample of n errs by more than 4/√n once
// in 10^14 times (Hoeffding). A bracket that would reach past the sample is NULL, which is open.
//
// The marks are values of the column. So the k-th distinct one from either end
// has k distinct samples at or beyond it, and the other rows need not be sorted.
const bracketsSQL = `
SELECT period, spec,{brackets}
  try_element_at(array_distinct(marks), {samples}) AS lowest, try_element_at(array_distinct(marks), -{samples}) AS highest
FROM (
  SELECT period, spec, percentile_approx(v, {ranks}, 2000) AS marks,
    {ranks} AS ranks, 4 / sqrt(count(*)) + 1 / count(*) + 1 / 2000 AS slack
  FROM ({sample})
  WHERE {finite}
  GROUP BY period, spec
)`

const bracketSQL = `
  array_max(filter(marks, (mark, i) -> ranks[i] <= %[1]d / 100 - slack)) AS low%[1]d,
  array_min(filter(marks, (mark, i) -> ranks[i] >= %[1]d / 100 + slack)) AS high%[1]d,`

func brackets() string {
	return fmt.Sprintf(bracketSQL, 10) + fmt.Sprintf(bracketSQL, 50) + fmt.Sprintf(bracketSQL, 90)
}

// ranks says where the marks are: close together at the ends, and around each quantile.
const ranks = "CAST(split('0 .0005 .001 .002 .003 .005 .01 .02 .04 .06 .07 .08 .087 .092 .095 .098 .102 .105 .108 .113 .12 .13 .14 .16 .2 .3" +
	" .4 .44 .46 .47 .48 .487 .492 .495 .498 .502 .505 .508 .513 .52 .53 .54 .56 .6" +
	" .7 .8 .84 .86 .87 .88 .887 .892 .895 .898 .902 .905 .908 .913 .92 .93 .94 .96 .98 .99 .995 .997 .998 .999 .9995 1', ' ') AS ARRAY<DOUBLE>)"

// The rows of a gap between brackets are counted at the end of the bracket below.
// A quantile that fell into a gap would be NULL, and so an error.
const quantilesSQL = `
SELECT period, spec,
  min(IF(inside AND (total + 9) DIV 10 BETWEEN upto - n + 1 AND upto, at, NULL)) AS p10,
  min(IF(inside AND (total + 1) DIV 2 BETWEEN upto - n + 1 AND upto, at, NULL)) AS p50,
  min(IF(inside AND (9 * total + 9) DIV 10 BETWEEN upto - n + 1 AND upto, at, NULL)) AS p90
FROM (
  SELECT *, sum(n) OVER (PARTITION BY period, spec ORDER BY at, inside DESC ROWS UNBOUNDED PRECEDING) AS upto,
    sum(n) OVER (PARTITION BY period, spec ORDER BY at, inside DESC ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS total
  FROM (
    SELECT period, spec, gap IS NULL AS inside, coalesce(gap, v) AS at, count(*) AS n
    FROM (
      SELECT /*+ BROADCAST(b) */ *, CASE WHEN v < low10 THEN double('-Infinity') WHEN v > high90 THEN high90
        WHEN v > high50 AND v < low90 THEN high50 WHEN v > high10 AND v < low50 THEN high10 END AS gap
      FROM ({numbers}) LEFT JOIN {view}_brackets b USING (period, spec)
      WHERE {finite}
    )
    GROUP BY period, spec, inside, at
  )
)
GROUP BY period, spec`

// mostSortedValues is as many values as a statement may hold in memory. They take some 100 MB.
const mostSortedValues = 2_000_000

// A small table's columns are simply sorted. Few bytes may hide many rows, so it counts them as they come.
const sortedSQL = `
SELECT period, spec, get(sorted, int((size(sorted) - 1) DIV 10)) AS p10, get(sorted, int((size(sorted) - 1) DIV 2)) AS p50,
        get(sorted, int((9 * size(sorted) - 1) DIV 10)) AS p90, try_element_at(array_distinct(sorted), {samples}) AS lowest,
        try_element_at(array_distinct(sorted), -{samples}) AS highest, concat(sorted, others) AS held
      FROM (
        SELECT period, spec, sort_array(collect_list(IF({finite}, v, NULL))) AS sorted, collect_list(IF({finite}, NULL, v)) AS others
        FROM (SELECT period, spec, IF(monotonically_increasing_id() < {most}, v, raise_error('too many values to sort in memory')) AS v FROM ({numbers}))
        GROUP BY period, spec
      )`
