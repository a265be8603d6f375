-- How long an engine worked in a run: on one table, or, under the name '', in all.
CREATE TABLE timings (
    run_id     INTEGER NOT NULL REFERENCES runs,
    engine     TEXT NOT NULL,
    table_name TEXT NOT NULL,
    seconds    REAL NOT NULL,
    PRIMARY KEY (run_id, engine, table_name)
) WITHOUT ROWID;

-- What pruning need not read again: a table's earlier periods, unless a later run has looked at them.
CREATE TABLE pruned (
    table_id      INTEGER PRIMARY KEY REFERENCES tables,
    before_period INTEGER NOT NULL,
    last_run      INTEGER NOT NULL
);

-- The views are a promise to BI tools: a later migration may add columns, and changes none.
CREATE VIEW dqsweep_results AS
SELECT t.environment, t.name AS table_name,
    printf('%04d-%02d-%02d', r.period / 10000, r.period / 100 % 100, max(r.period % 100, 1)) AS period_start,
    CASE WHEN r.period % 100 = 0 THEN 'month' ELSE 'day' END AS period_grain,
    c.kind AS check_kind, nullif(c.rule, '') AS rule_name, nullif(c.column_name, '') AS column_name,
    nullif(c.metric, '') AS metric, nullif(c.segment, '') AS segment,
    v.status, r.value, r.low, r.high, r.row_count, v.engine, nullif(v.reason, '') AS reason, v.message, r.samples,
    u.started_at AS checked_at
FROM results r JOIN tables t ON t.id = r.table_id JOIN checks c ON c.id = r.check_id
JOIN verdicts v ON v.id = r.verdict_id LEFT JOIN runs u ON u.id = r.run_id WHERE r.period > 0;

CREATE VIEW dqsweep_periods AS
SELECT t.environment, t.name AS table_name,
    printf('%04d-%02d-%02d', r.period / 10000, r.period / 100 % 100, max(r.period % 100, 1)) AS period_start,
    CASE WHEN r.period % 100 = 0 THEN 'month' ELSE 'day' END AS period_grain,
    CASE WHEN r.errors > 0 THEN 'error' WHEN r.failed > 0 THEN 'fail' WHEN r.warned > 0 THEN 'warn'
        WHEN r.passed > 0 THEN 'pass' ELSE 'skip' END AS status,
    r.passed, r.warned, r.failed, r.skipped, r.errors,
    u.started_at AS checked_at
FROM periods r JOIN tables t ON t.id = r.table_id LEFT JOIN runs u ON u.id = r.run_id WHERE r.period > 0;
