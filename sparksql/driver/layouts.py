"""How files hold a table's columns, and how to turn them into the table's types.

Spark reads a file only with the types that it was written with, give or take.
So files are grouped by their schemas, and each group is converted on its own.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

from job import Column
from jvm import DATASOURCES, Jvm

INTEGER_DIGITS = {"byte": 3, "short": 5, "integer": 10, "long": 19}
NTZ_EPOCH = "TIMESTAMP_NTZ '1970-01-01 00:00:00'"
# Types that only a Parquet file has. Its timestamps count from the epoch, whatever the zone.
MICROS, NANOS = "timestamp (Parquet)", "timestamp (nanoseconds)"
# Parquet stores these alike, so their files can share a scan.
READ_ALIKE = {"byte": "integer", "short": "integer", "string": "binary"}
UNREADABLE = "a type that Spark cannot read"


@dataclass(eq=False)
class Layout:
    format: str
    # fields are what to read, in the JSON form of a Spark schema.
    fields: list[Any] = field(default_factory=list)
    # stored gives, by alias, a column's place among the fields and its type there.
    stored: dict[str, tuple[int, str]] = field(default_factory=dict)

    def absorb(self, other: Layout) -> bool:
        """Takes in the columns of another layout, if one scan can read the files of both."""
        shared = self.stored.keys() & other.stored.keys()
        if {self.format, other.format} != {"parquet"} or any(self.type_of(a) != other.type_of(a) for a in shared):
            return False
        for alias, (place, kind) in other.stored.items():
            if alias not in shared:
                self.stored[alias] = (len(self.fields), kind)
                self.fields.append(other.fields[place])
        return True

    def type_of(self, alias: str) -> tuple[str, Any]:
        place, kind = self.stored[alias]
        return kind, self.fields[place]["type"]

    def fits(self, column: Column) -> bool:
        _, kind = self.stored.get(column["alias"], (-1, ""))
        return not kind or convert("", kind, common_type(column, [self])) is not None


def read_schema(jvm: Jvm, file_format: str, address: str) -> Any:
    """Returns the schema in a file's footer."""
    path = jvm.path(address)
    if file_format == "orc":
        orc = jvm.named("org.apache.orc.OrcFile")
        reader = orc.createReader(path, orc.readerOptions(jvm.hadoop))
        schema = reader.getSchema()
        reader.close()
        return schema
    brief = jvm.named("org.apache.parquet.format.converter.ParquetMetadataConverter").SKIP_ROW_GROUPS
    return jvm.named("org.apache.parquet.hadoop.ParquetFileReader").readFooter(jvm.hadoop, path, brief).getFileMetaData().getSchema()


def parquet_layout(jvm: Jvm, schema: Any, columns: list[Column]) -> Layout:
    converter = jvm.named(DATASOURCES + "parquet.ParquetToSparkSchemaConverter")(jvm.session.sessionState().conf())
    by_name = {stored.getName().lower(): stored for stored in schema.getFields()}
    layout = Layout("parquet")
    for column in columns:
        stored = by_name.get(column["name"].lower())
        if stored is None:
            continue
        annotation = stored.getLogicalTypeAnnotation()
        logical = annotation.toString() if annotation else ""
        if logical == "UNKNOWN":  # Parquet's type for a column of nothing but NULLs
            continue
        try:
            alone = jvm.named("org.apache.parquet.schema.MessageType")("alone", [stored])
            (converted,) = json.loads(converter.convert(alone).json())["fields"]
        except Exception:
            layout.stored[column["alias"]] = (-1, UNREADABLE)
            continue
        if type_name(converted) in READ_ALIKE:
            converted["type"] = READ_ALIKE[converted["type"]]
        kind = NANOS if logical.startswith("TIMESTAMP(NANOS") else type_name(converted)
        layout.stored[column["alias"]] = (len(layout.fields), MICROS if kind == "timestamp" else kind)
        layout.fields.append({**converted, "nullable": True})
    return layout


def orc_layout(jvm: Jvm, schema: Any, columns: list[Column]) -> Layout:
    fields = json.loads(jvm.named(DATASOURCES + "orc.OrcUtils").toCatalystSchema(schema).json())["fields"]
    # Old versions of Hive kept no names in the file.
    nameless = all(re.fullmatch(r"_col\d+", stored["name"]) for stored in fields)
    fields = [{**stored, "type": "string"} if type_name(stored) == "string" else stored for stored in fields]
    return named_layout("orc", fields, [{**c, "name": f"_col{c['position']}"} if nameless else c for c in columns])


def named_layout(file_format: str, fields: list[Any], columns: list[Column]) -> Layout:
    by_name = {stored["name"].lower(): (place, type_name(stored)) for place, stored in enumerate(fields)}
    return Layout(file_format, fields, {c["alias"]: by_name[c["name"].lower()] for c in columns if c["name"].lower() in by_name})


def type_name(stored: Any) -> str:
    kind = stored["type"]
    if not isinstance(kind, str):
        return str(kind["type"])
    return "string" if kind.startswith(("char", "varchar")) else kind


def digits(kind: str) -> tuple[int, int] | None:
    """Returns the digits before and after the point of an exact numeric type."""
    if decimal := re.fullmatch(r"decimal\((\d+),(\d+)\)", kind):
        return int(decimal[1]) - int(decimal[2]), int(decimal[2])
    return (INTEGER_DIGITS[kind], 0) if kind in INTEGER_DIGITS else None


def common_type(column: Column, layouts: list[Layout]) -> str:
    """Returns the column's type, widened so that no file's decimals are rounded."""
    if not column["type"].startswith("decimal"):
        return column["type"]
    kinds = [column["type"], *(layout.stored[column["alias"]][1] for layout in layouts if column["alias"] in layout.stored)]
    whole, scale = (max(sizes) for sizes in zip(*filter(None, map(digits, kinds))))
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
