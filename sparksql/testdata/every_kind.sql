-- dq_t0 is "city.trips" (partitions: 2, files: 2)
--   c0 is "id"
--   c1 is "route"
--   c2 is "speed"
--   c3 is "fare"
--   c4 is "stop"
--   c5 is "start_ts"

-- dq_t1 is "city.stops" (partitions: 1, files: 1)
--   c0 is "id"

-- dq_t2 is "city.stops" (partitions: 1, files: 1)
--   c0 is "id"

-- city.trips: rows
SELECT period, -1 AS spec, n, counts, array_max(array(counts[0], counts[2])) > 0 AS more
FROM (SELECT period, count(*) AS n, array(count_if(c1 IS NULL OR c1 = ''), count_if(c1 IS NULL), count_if(c2 < 0D OR c2 > 0.10000000149011612D OR isnan(c2)), count_if(format_number(c3, '0.00####################################') NOT IN ('1.50'))) AS counts FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)) GROUP BY period)

-- city.trips: rows, only if there is more to see
WITH counted AS (
  SELECT period, spec, s0, s1, s2, count(*) AS n
  FROM (
    SELECT period, spec, c0 AS s0, IF(spec IN (1), c1, NULL) AS s1, IF(spec IN (2), c2, NULL) AS s2
    FROM (SELECT * FROM dq_t0 WHERE period IN (20240302))
    LATERAL VIEW explode(array(
      IF(c1 IS NULL OR c1 = '', 1, NULL),
      IF(c2 < 0D OR c2 > 0.10000000149011612D OR isnan(c2), 2, NULL)
    )) AS spec
    WHERE spec IS NOT NULL
  )
  GROUP BY period, spec, s0, s1, s2
)
SELECT period, spec, sum(n) AS n, count(*) AS keys, 0 AS place, NULL AS cells FROM counted GROUP BY period, spec
UNION ALL
SELECT period, spec, n, 0, place, array(CAST(s0 AS STRING), hex(s1), CAST(s2 AS STRING))
FROM (SELECT *, row_number() OVER (PARTITION BY period, spec ORDER BY spec, s0, s1, s2) AS place FROM counted)
WHERE place <= 5

-- city.trips: references
WITH counted AS (
  SELECT period, spec, count(*) AS n
  FROM (
    SELECT period, spec, value
    FROM (SELECT * FROM dq_t0 WHERE period IN (20240302))
    LATERAL VIEW stack(1, 4, CAST(c4 AS STRING)) AS spec, value
    WHERE value IS NOT NULL
  ) LEFT ANTI JOIN (
    SELECT DISTINCT 4 AS spec, format_number(c0, '0.######################################') AS value FROM dq_t1
  ) USING (spec, value)
  GROUP BY period, spec
)
SELECT period, spec, sum(n) AS n, count(*) AS keys, 0 AS place, NULL AS cells FROM counted GROUP BY period, spec

-- city.trips: duplicates
WITH counted AS (
  SELECT period, spec, s0, count(*) - 1 AS n
  FROM (SELECT period, 5 AS spec, c0 AS s0 FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)))
  GROUP BY period, spec, s0
  HAVING count(*) > 1
)
SELECT period, spec, sum(n) AS n, count(*) AS keys, 0 AS place, NULL AS cells FROM counted GROUP BY period, spec
UNION ALL
SELECT period, spec, n, 0, place, array(CAST(s0 AS STRING))
FROM (SELECT *, row_number() OVER (PARTITION BY period, spec ORDER BY spec, s0) AS place FROM counted)
WHERE place <= 5

-- city.trips: replays
WITH counted AS (
  SELECT period, spec, s0, n
  FROM (
    SELECT *, ordinal - lag(ordinal) OVER (PARTITION BY spec, s0 ORDER BY period) AS gap
    FROM (
      SELECT period, spec, s0, count(*) AS n, IF(period % 100 = 0, period DIV 10000 * 12 + period DIV 100 % 100, unix_date(make_date(period DIV 10000, period DIV 100 % 100, period % 100))) AS ordinal
      FROM (SELECT period, 6 AS spec, c0 AS s0 FROM dq_t0 WHERE period > 0)
      GROUP BY period, spec, s0
    )
  )
  WHERE gap <= 1 AND period IN (20240302)
)
SELECT period, spec, sum(n) AS n, count(*) AS keys, 0 AS place, NULL AS cells FROM counted GROUP BY period, spec

-- city.trips: distributions, kept as dq_t0_brackets
SELECT period, spec,
  array_max(filter(marks, (mark, i) -> ranks[i] <= 10 / 100 - slack)) AS low10,
  array_min(filter(marks, (mark, i) -> ranks[i] >= 10 / 100 + slack)) AS high10,
  array_max(filter(marks, (mark, i) -> ranks[i] <= 50 / 100 - slack)) AS low50,
  array_min(filter(marks, (mark, i) -> ranks[i] >= 50 / 100 + slack)) AS high50,
  array_max(filter(marks, (mark, i) -> ranks[i] <= 90 / 100 - slack)) AS low90,
  array_min(filter(marks, (mark, i) -> ranks[i] >= 90 / 100 + slack)) AS high90,
  try_element_at(array_distinct(marks), 5) AS lowest, try_element_at(array_distinct(marks), -5) AS highest
FROM (
  SELECT period, spec, percentile_approx(v, CAST(split('0 .0005 .001 .002 .003 .005 .01 .02 .04 .06 .07 .08 .087 .092 .095 .098 .102 .105 .108 .113 .12 .13 .14 .16 .2 .3 .4 .44 .46 .47 .48 .487 .492 .495 .498 .502 .505 .508 .513 .52 .53 .54 .56 .6 .7 .8 .84 .86 .87 .88 .887 .892 .895 .898 .902 .905 .908 .913 .92 .93 .94 .96 .98 .99 .995 .997 .998 .999 .9995 1', ' ') AS ARRAY<DOUBLE>), 2000) AS marks,
    CAST(split('0 .0005 .001 .002 .003 .005 .01 .02 .04 .06 .07 .08 .087 .092 .095 .098 .102 .105 .108 .113 .12 .13 .14 .16 .2 .3 .4 .44 .46 .47 .48 .487 .492 .495 .498 .502 .505 .508 .513 .52 .53 .54 .56 .6 .7 .8 .84 .86 .87 .88 .887 .892 .895 .898 .902 .905 .908 .913 .92 .93 .94 .96 .98 .99 .995 .997 .998 .999 .9995 1', ' ') AS ARRAY<DOUBLE>) AS ranks, 4 / sqrt(count(*)) + 1 / count(*) + 1 / 2000 AS slack
  FROM (SELECT *, array(7, 8)[nth] AS spec FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)) TABLESAMPLE (10 PERCENT) LATERAL VIEW posexplode(array(double(c2), double(c3))) AS nth, v)
  WHERE abs(v) < double('Infinity')
  GROUP BY period, spec
)

-- city.trips: distributions, kept as dq_t0_quantiles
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
      FROM (SELECT *, array(7, 8)[nth] AS spec FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)) LATERAL VIEW posexplode(array(double(c2), double(c3))) AS nth, v) LEFT JOIN dq_t0_brackets b USING (period, spec)
      WHERE abs(v) < double('Infinity')
    )
    GROUP BY period, spec, inside, at
  )
)
GROUP BY period, spec

-- city.trips: distributions
SELECT period, spec, p10, p50, p90, count(*) AS n, min(v) AS low, max(v) AS high, IF(abs(avg(v)) < double('Infinity'), avg(v), avg(v / pow(2, 64)) * pow(2, 64)) AS mean
FROM (
  SELECT *, size * 1125899906842625D - (size * 1125899906842625D - size) AS nearest,
    IF(spread > 0 AND distance >= spread, floor(log2(distance) - log2(spread) + 0.5D), NULL) AS edge
  FROM (
    SELECT *, least(greatest(abs(v), pow(2, -21)), pow(2, 65)) AS size, least(abs(v - p50), 1.7976931348623157e+308D) AS distance, p90 - p10 AS spread
    FROM (SELECT /*+ BROADCAST(q) */ * FROM (SELECT *, array(7, 8)[nth] AS spec FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)) LATERAL VIEW posexplode(array(double(c2), double(c3))) AS nth, v) LEFT JOIN dq_t0_quantiles q USING (period, spec) WHERE v IS NOT NULL)
  )
)
GROUP BY period, spec, p10, p50, p90, IF(abs(v) < double('Infinity'), signum(v) * nearest, v), size < nearest,
  v < p50, edge, distance >= spread * pow(2, edge DIV 3) * pow(2, edge DIV 3) * pow(2, edge - edge DIV 3 * 2)

-- city.trips: distributions
SELECT DISTINCT period, spec, side, place, array(CAST(s0 AS STRING), CAST(s1 AS STRING)) AS cells
FROM (
  SELECT *, dense_rank() OVER (PARTITION BY period, spec, side ORDER BY -side * v, s0, s1) AS place
  FROM (
    SELECT period, spec, side, v, c0 AS s0, c2 AS s1
    FROM (SELECT /*+ BROADCAST(b) */ * FROM (SELECT *, array(7)[nth] AS spec FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)) LATERAL VIEW posexplode(array(double(c2))) AS nth, v) LEFT JOIN dq_t0_brackets b USING (period, spec) WHERE abs(v) < double('Infinity') AND (v > lowest AND v < highest) IS NOT TRUE)
    LATERAL VIEW explode(array(-1, 1)) AS side
    WHERE IF(side < 0, v > lowest, v < highest) IS NOT TRUE
  )
)
WHERE place <= 5

-- city.trips: segments, kept as dq_t0_buckets
SELECT period, spec, count(DISTINCT v) > 100 AS overflow
FROM (SELECT *, array(9)[nth] AS spec FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)) LATERAL VIEW posexplode(array(IF(c1 IS NULL, NULL, pmod(xxhash64(c1), 202)))) AS nth, v)
WHERE v IS NOT NULL
GROUP BY period, spec

-- city.trips: segments
SELECT period, spec, false AS overflow, n, array(hex(s0)) AS cells, counts, means
FROM (
  SELECT *, row_number() OVER (PARTITION BY period, spec ORDER BY spec, s0) AS place
  FROM (
    SELECT period, spec, s0, count(*) AS n, array(count(c2)) AS counts, array(IF(abs(avg(c2)) < double('Infinity'), avg(c2), avg(c2 / pow(2, 64)) * pow(2, 64))) AS means
    FROM (
      SELECT /*+ BROADCAST(b) */ period, spec, c1 AS s0, IF(abs(double(c2)) < double('Infinity'), double(c2), NULL) AS c2
      FROM (SELECT *, array(9)[nth] AS spec FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)) LATERAL VIEW posexplode(array(c1 IS NOT NULL)) AS nth, v) JOIN dq_t0_buckets b USING (period, spec)
      WHERE v AND NOT overflow
    )
    GROUP BY period, spec, s0
  )
)
WHERE place <= 100 + 1
UNION ALL
SELECT period, spec, true, 0, NULL, NULL, NULL FROM dq_t0_buckets WHERE overflow

-- city.trips: the condition moving
WITH counted AS (
  SELECT period, spec, count(*) AS n
  FROM (
    SELECT period, spec
    FROM (
      SELECT `dq period` AS period, `speed` AS c2, `start_ts` AS c5,
        NOT (speed > 0 OR start_ts IS NULL) AS `dq broken 10`
      FROM (SELECT period AS `dq period`, c2 AS `speed`, c5 AS `start_ts` FROM (SELECT * FROM dq_t0 WHERE period IN (20240302))) AS `trips`
    )
    LATERAL VIEW explode(array(
      IF(`dq broken 10`, 10, NULL)
    )) AS spec
    WHERE spec IS NOT NULL
  )
  GROUP BY period, spec
)
SELECT period, spec, sum(n) AS n, count(*) AS keys, 0 AS place, NULL AS cells FROM counted GROUP BY period, spec

-- city.trips: the query stops for 2024-03-02
WITH `stops` AS (SELECT c0 AS `id` FROM dq_t2)
SELECT 20240302 AS period, size(array(*)) AS keys, CAST(array(*)[0] AS STRING) AS text
FROM (
SELECT count(*) FROM `stops` WHERE  DATE '2024-03-02' <  DATE '2024-03-03'
) LIMIT 2
