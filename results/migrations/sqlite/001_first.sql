CREATE TABLE runs (
    id          INTEGER PRIMARY KEY AUTOINCREMENT, -- later runs have larger ids
    environment TEXT NOT NULL,
    command     TEXT NOT NULL,
    started_at  TEXT NOT NULL,
    finished_at TEXT
);

CREATE TABLE tables (
    id          INTEGER PRIMARY KEY,
    environment TEXT NOT NULL,
    name        TEXT NOT NULL,
    UNIQUE (environment, name)
);

-- A result's identity, less its period.
CREATE TABLE checks (
    id          INTEGER PRIMARY KEY,
    table_id    INTEGER NOT NULL REFERENCES tables,
    kind        TEXT NOT NULL,
    rule        TEXT NOT NULL,
    column_name TEXT NOT NULL,
    metric      TEXT NOT NULL,
    segment     TEXT NOT NULL, -- a JSON object, or ''
    UNIQUE (table_id, kind, rule, column_name, metric, segment)
);

-- The words of a result. Most results share theirs with millions of others.
CREATE TABLE verdicts (
    id      INTEGER PRIMARY KEY,
    status  TEXT NOT NULL,
    engine  TEXT NOT NULL,
    reason  TEXT NOT NULL,
    message TEXT NOT NULL,
    UNIQUE (message, status, engine, reason)
);

-- A period is the number 20240131, or 20240100 for a month; 0 holds undated rows.
CREATE TABLE results (
    table_id   INTEGER NOT NULL REFERENCES tables,
    period     INTEGER NOT NULL,
    check_id   INTEGER NOT NULL REFERENCES checks,
    run_id     INTEGER NOT NULL REFERENCES runs,
    verdict_id INTEGER NOT NULL REFERENCES verdicts,
    row_count  INTEGER,
    value      REAL,
    low        REAL,
    high       REAL,
    samples    TEXT, -- a JSON array
    PRIMARY KEY (table_id, period, check_id)
) WITHOUT ROWID;

-- The rollup: one row a table-day.
CREATE TABLE periods (
    table_id INTEGER NOT NULL REFERENCES tables,
    period   INTEGER NOT NULL,
    run_id   INTEGER NOT NULL REFERENCES runs, -- the latest run that looked at the files
    files    INTEGER NOT NULL,                 -- their fingerprint then
    passed   INTEGER NOT NULL,
    warned   INTEGER NOT NULL,
    failed   INTEGER NOT NULL,
    skipped  INTEGER NOT NULL,
    errors   INTEGER NOT NULL,
    PRIMARY KEY (table_id, period)
) WITHOUT ROWID;

CREATE TABLE measurements (
    table_id INTEGER NOT NULL REFERENCES tables,
    period   INTEGER NOT NULL,
    data     BLOB NOT NULL, -- a version byte, then all the period's measurements
    UNIQUE (table_id, period)
);

CREATE TABLE incidents (
    id           INTEGER PRIMARY KEY AUTOINCREMENT, -- people quote it, so it is never reused
    table_id     INTEGER NOT NULL REFERENCES tables,
    kind         TEXT NOT NULL,
    rule         TEXT NOT NULL,
    column_name  TEXT NOT NULL,
    segment      TEXT NOT NULL,
    state        TEXT NOT NULL, -- open, stopped or resolved
    status       TEXT NOT NULL, -- the worst of its results
    first_period INTEGER NOT NULL,
    last_period  INTEGER NOT NULL,
    detail       TEXT NOT NULL  -- a JSON object: the bad periods, and what people were told
);
CREATE INDEX incidents_of_table ON incidents (table_id);

-- One row is one piece of news for one route.
CREATE TABLE outbox (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    environment TEXT NOT NULL,
    route       TEXT NOT NULL,
    incident_id INTEGER REFERENCES incidents,
    await_run   INTEGER REFERENCES runs,
    once        TEXT,
    queued_at   TEXT NOT NULL,
    sent_at     TEXT,
    body        TEXT NOT NULL -- a JSON object, emptied once it is sent
);
CREATE UNIQUE INDEX outbox_once ON outbox (environment, route, once) WHERE once IS NOT NULL;
CREATE INDEX outbox_waiting ON outbox (environment, route) WHERE sent_at IS NULL;

-- Who is sending a route's alerts.
CREATE TABLE leases (
    environment TEXT NOT NULL,
    route       TEXT NOT NULL,
    holder      TEXT NOT NULL,
    expires_at  TEXT NOT NULL,
    PRIMARY KEY (environment, route)
);

-- What runs remember of a table, such as how far it has been swept.
CREATE TABLE notes (
    table_id INTEGER NOT NULL REFERENCES tables,
    name     TEXT NOT NULL,
    value    TEXT NOT NULL,
    PRIMARY KEY (table_id, name)
);
