"""How files hold a table's columns.

Spark reads a file only with the types that it was written with, give or take.
So files are grouped by their schemas, and each group is converted on its own.
"""

from __future__ import annotations

import json
import re
import threading
from dataclasses import dataclass, field
from typing import Any

from conversions import MICROS, NANOS, UNREADABLE, convert, widen
from job import Column
from jvm import DATASOURCES, Jvm

BY_NAME = "hive"
# Parquet stores these alike, so their files can share a scan.
READ_ALIKE = {"byte": "integer", "short": "integer", "string": "binary"}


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
        return not kind or convert("", kind, widen(column["type"], [kind])) is not None


class Layouts:
    """Finds the layouts of one table's files, and keeps them few. Threads may share it."""

    def __init__(self, jvm: Jvm, columns: list[Column]) -> None:
        self.jvm, self.columns = jvm, [column for column in columns if not column["partition"]]
        self.lock = threading.Lock()
        self.by_schema: dict[str, Layout] = {}
        self.sound: list[Layout] = []

    def of(self, file_format: str, address: str) -> Layout:
        schema = read_schema(self.jvm, file_format, address)
        text = schema.toString()
        with self.lock:
            if text not in self.by_schema:
                describe = orc_layout if file_format == "orc" else parquet_layout
                self.by_schema[text] = self.shared(describe(self.jvm, schema, self.columns))
            return self.by_schema[text]

    def shared(self, layout: Layout) -> Layout:
        if all(map(layout.fits, self.columns)):
            for other in self.sound:
                if other.absorb(layout):
                    return other
            self.sound.append(layout)
        return layout

    def unknown(self, file_format: str) -> Layout:
        """Returns the layout of a file whose footer cannot be read."""
        return Layout(file_format, [], {column["alias"]: (-1, UNREADABLE) for column in self.columns})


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
