"""Prints, as JSON, what pyarrow reads in each Parquet file of a folder."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq


def values(column: Any) -> dict[str, Any]:
    """Counts the values of a flat column by their text, or by their bytes in hexadecimal."""
    if pa.types.is_nested(column.type):
        return {}
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp(column.type.unit)).cast(pa.string())
        return {"Texts": Counter(column.drop_null().to_pylist())}
    found = column.drop_null().to_pylist()
    if found and isinstance(found[0], str | bytes):
        return {
            "Hex": Counter(
                (v.encode() if isinstance(v, str) else v).hex() for v in found
            )
        }
    return {"Texts": Counter(map(str, found))}


def describe(path: Path) -> dict[str, Any] | None:
    try:
        table = pq.ParquetFile(path).read()
    except (pa.ArrowException, OSError):
        return None
    columns = zip(table.column_names, table.columns, strict=True)
    return {
        "Rows": table.num_rows,
        "Columns": [{"Name": n, "Nulls": c.null_count} | values(c) for n, c in columns],
    }


json.dump(
    {path.name: describe(path) for path in Path(sys.argv[1]).glob("*.parquet")},
    sys.stdout,
)
