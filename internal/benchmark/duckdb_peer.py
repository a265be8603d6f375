"""Answers one of the benchmark's questions with DuckDB, at its default settings.

Usage: duckdb_peer.py FOLDER METHOD. Prints the seconds that the SQL took, which
leave out starting Python, and the answers as {"check column": value}.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import duckdb

KEY = "vehicle_id, started_at, card_id"
REQUIRED = ["vehicle_id", "started_at", "card_id", "route", "distance_km"]
STRINGS = ["card_id", "route"]
DOUBLES = ["distance_km", "latitude", "longitude"]
TENTHS = [1, 5, 9]

Answers = dict[str, float]


def one(query: str) -> tuple[Any, ...]:
    return duckdb.execute(query).fetchall()[0]


def select(expressions: dict[str, str]) -> dict[str, Any]:
    return dict(
        zip(
            expressions,
            one(f"SELECT {', '.join(expressions.values())} FROM trips"),
            strict=True,
        )
    )


def double(value: float) -> str:
    return f"'{value!r}'::DOUBLE"


def counts() -> dict[str, str]:
    filled = {c: f"nullif({c}, '')" if c in STRINGS else c for c in REQUIRED}
    return {"rows": "count(*)"} | {
        f"not_null {c}": f"count(*) - count({value})" for c, value in filled.items()
    }


def quantile_disc() -> Answers:
    """The counts and the quantiles in one aggregate."""
    found = select(
        counts() | {c: f"quantile_disc({c}, [0.1, 0.5, 0.9])" for c in DOUBLES}
    )
    for c in DOUBLES:
        found |= {
            f"p{t}0 {c}": value for t, value in zip(TENTHS, found.pop(c), strict=True)
        }
    return found


def bracketed() -> Answers:
    """The same, sorting only the values in a bracket that a sample puts around each quantile."""
    shares = [t / 10 + margin for t in TENTHS for margin in (-0.004, 0.004)]
    edges = one(
        f"SELECT {', '.join(f'quantile_disc({c}, {shares})' for c in DOUBLES)} FROM (FROM trips LIMIT 300000)"
    )
    found = select(counts())
    for c, ends in zip(DOUBLES, edges, strict=True):
        brackets = [
            (double(low), double(high))
            for low, high in zip(ends[::2], ends[1::2], strict=True)
        ]
        inside = [
            f"list({c}) FILTER ({c} BETWEEN {low} AND {high})" for low, high in brackets
        ]
        ranks = [
            f"({t} * count({c}) + 9) // 10 - count_if({c} < {low})"
            for t, (low, _) in zip(TENTHS, brackets, strict=True)
        ]
        # A rank outside its bracket gives NULL or a wrong value, and the comparison of answers fails.
        found |= select(
            {
                f"p{t}0 {c}": f"list_sort({v})[({r})::BIGINT]"
                for t, v, r in zip(TENTHS, inside, ranks, strict=True)
            }
        )
    return found


def select_distinct() -> Answers:
    return {
        "duplicates": one(
            f"SELECT (SELECT count(*) FROM trips) - count(*) FROM (SELECT DISTINCT {KEY} FROM trips)"
        )[0]
    }


def hash_filter() -> Answers:
    """The same, comparing whole keys only where their hashes repeat."""
    repeated = f"SELECT hash({KEY}) AS h FROM trips GROUP BY h HAVING count(*) > 1"
    groups = f"SELECT count(*) AS n FROM trips WHERE hash({KEY}) IN ({repeated}) GROUP BY {KEY}"
    return {"duplicates": one(f"SELECT coalesce(sum(n - 1), 0) FROM ({groups})")[0]}


def gap_rule() -> Answers:
    """The number of outliers. It is only for comparing answers, and is not timed."""
    deciles, found = quantile_disc(), {}
    for c in DOUBLES:
        median, spread = (
            double(deciles[f"p50 {c}"]),
            double(deciles[f"p90 {c}"] - deciles[f"p10 {c}"]),
        )
        outliers = 0.0
        for side in ("1", "-1"):
            rings = duckdb.execute(
                f"SELECT k, count(*) FROM (SELECT {side} * ({c} - {median}) AS d FROM trips WHERE d >= {spread}) "
                f"JOIN range(64) rings(k) ON d >= {spread} * 2 ** k AND d < {spread} * 2 ** (k + 1) GROUP BY k ORDER BY k"
            ).fetchall()
            reached = -1
            for ring, count in rings:
                if ring - reached > 2:
                    outliers += count
                else:
                    reached = ring
        found[f"outliers {c}"] = outliers
    return found


METHODS: list[Callable[[], Answers]] = [
    quantile_disc,
    bracketed,
    select_distinct,
    hash_filter,
    gap_rule,
]


def main(folder: str, name: str) -> None:
    duckdb.read_parquet(f"{folder}/*.parquet").create_view("trips")
    method = next(m for m in METHODS if m.__name__ == name)
    start = time.perf_counter()
    answers = method()
    print(
        json.dumps(
            {
                "seconds": time.perf_counter() - start,
                "version": duckdb.__version__,
                "answers": answers,
            }
        )
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
