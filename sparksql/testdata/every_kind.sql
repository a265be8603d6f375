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
SELECT period, count(*) AS n, array(count(c1)) AS counts
FROM (SELECT * FROM dq_t0 WHERE period IN (20240302))
GROUP BY period

-- city.trips: values of single rows
WITH counted AS (
  SELECT period, spec, s0, s1, s2, count(*) AS n
  FROM (
    SELECT period, spec, IF(spec IN (1, 2), c0, NULL) AS s0, IF(spec IN (1), c1, NULL) AS s1, IF(spec IN (2), c2, NULL) AS s2
    FROM (SELECT * FROM dq_t0 WHERE period IN (20240302))
    LATERAL VIEW explode(array(
      IF(c1 IS NULL OR c1 = '', 1, NULL),
      IF(c2 < 0D OR c2 > 0.10000000149011612D OR isnan(c2), 2, NULL),
      IF(format_number(c3, '0.00####################################') NOT IN ('1.50'), 3, NULL)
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
SELECT period, spec, total, marks[8] AS low10, marks[9] AS high10, marks[13] AS low50, marks[14] AS high50, marks[18] AS low90, marks[19] AS high90,
  coalesce(try_element_at(array_distinct(marks), 5), double('Infinity')) AS lowest,
  coalesce(try_element_at(array_distinct(marks), -5), double('-Infinity')) AS highest
FROM (
  SELECT period, spec, count(*) AS total, percentile_approx(v, array(0D, 0.001D, 0.002D, 0.003D, 0.005D, 0.01D, 0.02D, 0.05D, 0.097D, 0.103D, 0.2D, 0.3D, 0.4D, 0.497D, 0.503D, 0.6D, 0.7D, 0.8D, 0.897D, 0.903D, 0.95D, 0.98D, 0.99D, 0.995D, 0.997D, 0.998D, 0.999D, 1D), 2000) AS marks
  FROM (SELECT * FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)) LATERAL VIEW stack(2, 7, double(c2), 8, double(c3)) AS spec, v)
  WHERE abs(v) < double('Infinity')
  GROUP BY period, spec
)

-- city.trips: distributions, kept as dq_t0_quantiles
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
        FROM (SELECT * FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)) LATERAL VIEW stack(2, 7, double(c2), 8, double(c3)) AS spec, v) JOIN dq_t0_brackets b USING (period, spec)
        WHERE abs(v) < double('Infinity')
      )
    )
    GROUP BY period, spec, total, inside, at
  )
)
GROUP BY period, spec

-- city.trips: distributions
SELECT period, spec, p10, p50, p90, count(*) AS n, min(v) AS low, max(v) AS high, IF(abs(avg(v)) < double('Infinity'), avg(v), avg(v / pow(2, 64)) * pow(2, 64)) AS mean
FROM (
  SELECT *, floor(log2(size)) AS octave, IF(spread > 0 AND distance >= spread, floor(log2(distance) - log2(spread) + 0.5D), NULL) AS edge
  FROM (
    SELECT /*+ BROADCAST(q) */ *, least(greatest(abs(v), pow(2, -21)), pow(2, 65)) AS size,
      least(abs(v - p50), 1.7976931348623157e+308D) AS distance, p90 - p10 AS spread
    FROM (SELECT * FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)) LATERAL VIEW stack(2, 7, double(c2), 8, double(c3)) AS spec, v) LEFT JOIN dq_t0_quantiles q USING (period, spec)
    WHERE v IS NOT NULL
  )
)
GROUP BY period, spec, p10, p50, p90, IF(abs(v) < double('Infinity'), signum(v), v), octave, floor(size / pow(2, octave) * 8),
  v < p50, edge, distance >= spread * pow(2, edge DIV 3) * pow(2, edge DIV 3) * pow(2, edge - edge DIV 3 * 2)

-- city.trips: distributions
SELECT DISTINCT period, spec, side, place, array(CAST(s0 AS STRING), CAST(s1 AS STRING)) AS cells
FROM (
  SELECT *, dense_rank() OVER (PARTITION BY period, spec, side ORDER BY -side * v, s0, s1) AS place
  FROM (
    SELECT period, spec, side, v, c0 AS s0, c2 AS s1
    FROM (SELECT /*+ BROADCAST(b) */ * FROM (SELECT * FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)) LATERAL VIEW stack(1, 7, double(c2)) AS spec, v) JOIN dq_t0_brackets b USING (period, spec) WHERE abs(v) < double('Infinity') AND (v <= lowest OR v >= highest))
    LATERAL VIEW explode(array(-1, 1)) AS side
    WHERE IF(side < 0, v <= lowest, v >= highest)
  )
)
WHERE place <= 5

-- city.trips: segments, kept as dq_t0_buckets
SELECT period, spec, count(DISTINCT v) > 100 AS overflow
FROM (SELECT * FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)) LATERAL VIEW stack(1, 9, IF(c1 IS NULL, NULL, pmod(xxhash64(c1), 202))) AS spec, v)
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
      FROM (SELECT * FROM (SELECT * FROM dq_t0 WHERE period IN (20240302)) LATERAL VIEW stack(1, 9, c1 IS NOT NULL) AS spec, v) JOIN dq_t0_buckets b USING (period, spec)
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
