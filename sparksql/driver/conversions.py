"""SQL that turns what a file stores into the type that its table declares."""

from __future__ import annotations

import re

INTEGER_DIGITS = {"byte": 3, "short": 5, "integer": 10, "long": 19}
NTZ_EPOCH = "TIMESTAMP_NTZ '1970-01-01 00:00:00'"
# Types that only a Parquet file has. Its timestamps count from the epoch, whatever the zone.
MICROS, NANOS = "timestamp (Parquet)", "timestamp (nanoseconds)"
UNREADABLE = "a type that Spark cannot read"


def digits(kind: str) -> tuple[int, int] | None:
    """Returns the digits before and after the point of an exact numeric type."""
    if decimal := re.fullmatch(r"decimal\((\d+),(\d+)\)", kind):
        return int(decimal[1]) - int(decimal[2]), int(decimal[2])
    return (INTEGER_DIGITS[kind], 0) if kind in INTEGER_DIGITS else None


def widen(kind: str, stored: list[str]) -> str:
    """Returns a column's type, widened so that no file's decimals are rounded."""
    if not kind.startswith("decimal"):
        return kind
    whole, scale = (max(sizes) for sizes in zip(*filter(None, map(digits, [kind, *stored]))))
    return f"decimal({min(whole + scale, 38)},{min(scale, 38)})"


def sql_type(kind: str) -> str:
    return {"char": "string", "presence": "boolean", "any": "void"}.get(kind, kind)


def convert(value: str, stored: str, kind: str) -> str | None:
    """Returns SQL that turns a stored value into a column's type, or None if the two do not fit."""
    cast = f"CAST({value} AS {sql_type(kind)})"
    exact, room = digits(stored), digits(kind)
    if stored == UNREADABLE:
        return None
    if kind == "any":
        return value
    if kind == "presence":
        return f"IF({value} IS NULL, NULL, true)"
    if kind == "double" and stored in ("float", "double", *INTEGER_DIGITS):
        return f"{cast} + 0D"  # which turns -0.0 into 0.0
    if kind == "long":
        return cast if stored in INTEGER_DIGITS else None
    if exact and room:
        overflow = f"raise_error(concat({value}, ' does not fit the type {kind}'))"
        return cast if exact[0] <= room[0] else f"IF({value} IS NULL, NULL, coalesce(try_cast({value} AS {kind}), {overflow}))"
    if kind in ("string", "char", "binary") and stored in ("string", "binary"):
        return f"rtrim({cast})" if kind == "char" else cast
    if kind.startswith("timestamp") and stored in (MICROS, NANOS):
        micros = f"unix_micros({value})" if stored == MICROS else f"({value} DIV 1000 - IF({value} % 1000 < 0, 1, 0))"
        return f"timestamp_micros({micros})" if kind == "timestamp" else f"{NTZ_EPOCH} + INTERVAL '0.000001' SECOND * {micros}"
    if stored == kind or (kind.startswith("timestamp") and stored.startswith("timestamp")):
        return cast
    return None


def parse(text: str, kind: str) -> str:
    """Returns SQL that reads a partition's value from its canonical text."""
    return f"unhex({text})" if kind == "binary" else f"try_cast({text} AS {sql_type(kind)})"


def literal(text: str | None) -> str:
    return "CAST(NULL AS string)" if text is None else f"CAST(X'{text.encode().hex()}' AS string)"
