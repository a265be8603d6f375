-- The tables and views of ../sqlite/002_reporting.sql, which explains them.

CREATE TABLE timings (
    run_id     BIGINT NOT NULL,
    engine     TEXT NOT NULL,
    table_name TEXT NOT NULL,
    seconds    DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (run_id, engine, table_name)
);

CREATE TABLE pruned (
    table_id      BIGINT PRIMARY KEY,
    before_period INTEGER NOT NULL,
    last_run      BIGINT NOT NULL
);

CREATE VIEW dqsweep_results AS
SELECT t.environment, t.name AS table_name,
    make_date(r.period / 10000, r.period / 100 % 100, greatest(r.period % 100, 1)) AS period_start,
    CASE WHEN r.period % 100 = 0 THEN 'month' ELSE 'day' END AS period_grain,
    c.kind AS check_kind, nullif(c.rule, '') AS rule_name, nullif(c.column_name, '') AS column_name,
    nullif(c.metric, '') AS metric, nullif(c.segment, '') AS segment,
    v.status, r.value, r.low, r.high, r.row_count, v.engine, nullif(v.reason, '') AS reason, v.message, r.samples,
    CAST(u.started_at AS timestamptz) AS checked_at
FROM results r JOIN tables t ON t.id = r.table_id JOIN checks c ON c.id = r.check_id
JOIN verdicts v ON v.id = r.verdict_id LEFT JOIN runs u ON u.id = r.run_id WHERE r.period > 0;

CREATE VIEW dqsweep_periods AS
SELECT t.environment, t.name AS table_name,
    make_date(r.period / 10000, r.period / 100 % 100, greatest(r.period % 100, 1)) AS period_start,
    CASE WHEN r.period % 100 = 0 THEN 'month' ELSE 'day' END AS period_grain,
    CASE WHEN r.errors > 0 THEN 'error' WHEN r.failed > 0 THEN 'fail' WHEN r.warned > 0 THEN 'warn'
        WHEN r.passed > 0 THEN 'pass' ELSE 'skip' END AS status,
    r.passed, r.warned, r.failed, r.skipped, r.errors,
    CAST(u.started_at AS timestamptz) AS checked_at
FROM periods r JOIN tables t ON t.id = r.table_id LEFT JOIN runs u ON u.id = r.run_id WHERE r.period > 0;
