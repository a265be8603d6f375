"""Reads files and Hive partitions as one DataFrame, with the period and the table's types."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce

from pyspark.sql import DataFrame

from conversions import convert, literal, parse, sql_type, widen
from job import Column, Partition, Source
from jvm import Jvm
from layouts import BY_NAME, Layout


@dataclass(eq=False)
class Piece:
    """A file, or a partition that is read by the table's name."""

    partition: Partition
    address: str
    layout: Layout

    def mismatch(self, column: Column) -> str:
        stored = self.layout.stored[column["alias"]][1].replace("binary", "a string of bytes")
        return f"{shown(self.address)} holds {column['name']} as {stored}, but the table says {column['declared']}"


def shown(address: str) -> str:
    """Spells a local path as the user does."""
    return address[len("file://") :] if address.startswith("file://") else address


class Frames:
    """In a scan, the stored fields are called f0, f1…, and what the partition gives key_period, key_c7…"""

    def __init__(self, jvm: Jvm, source: Source, pieces: list[Piece]) -> None:
        self.jvm, self.source, self.columns = jvm, source, source["columns"]
        layouts = {piece.layout for piece in pieces}
        self.types: dict[str, str] = {}
        for column in self.columns:
            alias = column["alias"]
            self.types[alias] = widen(column["type"], [layout.stored[alias][1] for layout in layouts if alias in layout.stored])

    def of(self, pieces: list[Piece]) -> DataFrame:
        groups: dict[Layout, list[Piece]] = {}
        for piece in pieces:
            groups.setdefault(piece.layout, []).append(piece)
        if not groups:
            nulls = [f"CAST(NULL AS {sql_type(kind)}) AS {alias}" for alias, kind in self.types.items()]
            return self.jvm.spark.range(0).selectExpr("0 AS period", *nulls)
        return reduce(lambda a, b: a.unionByName(b, allowMissingColumns=True), map(self.converted, groups.values()))

    def converted(self, alike: list[Piece]) -> DataFrame:
        scan = self.scan_named(alike) if alike[0].layout.format == BY_NAME else self.scan_files(alike)
        return scan.selectExpr("CAST(key_period AS int) AS period", *(f"{self.value(alike[0], c)} AS {c['alias']}" for c in self.columns))

    def value(self, piece: Piece, column: Column) -> str:
        alias, kind = column["alias"], self.types[column["alias"]]
        if alias not in piece.layout.stored:
            return parse(f"key_{alias}", kind) if column["partition"] else f"CAST(NULL AS {sql_type(kind)})"
        place, stored = piece.layout.stored[alias]
        value = f"f{place}"
        if column["partition"] and stored == "string":  # Hive's SerDes give the folder's name for NULL.
            value = f"nullif({value}, '__HIVE_DEFAULT_PARTITION__')"
        instead = f"raise_error({literal(piece.mismatch(column))})" if self.source["strict"] else "NULL"
        return convert(value, stored, kind) or f"CAST({instead} AS {sql_type(kind)})"

    def scan_files(self, alike: list[Piece]) -> DataFrame:
        layout = alike[0].layout
        aliases = [column["alias"] for column in self.columns if column["partition"]]
        keys = [f"key_{name}" for name in ["period", *aliases]]
        files = [(p.address, (str(p.partition["period"]), *(p.partition["values"][alias] for alias in aliases))) for p in alike]
        scan = self.jvm.files(layout.format, layout.fields, [f"dqsweep {key}" for key in keys], files)
        return scan.toDF(*field_names(layout), *keys)

    def scan_named(self, alike: list[Piece]) -> DataFrame:
        first, spark = alike[0], self.jvm.spark
        scan = spark.table(self.source["hive_name"]).toDF(*field_names(first.layout))
        keys = [column for column in self.columns if column["alias"] in first.partition["values"]]
        if not keys:
            return scan.selectExpr("*", f"{first.partition['period']} AS key_period")

        def listed(piece: Piece, key: Column) -> str:
            return parse(literal(piece.partition["values"][key["alias"]]), self.types[key["alias"]])

        # The join alone would be right, but only a filter keeps Spark from opening the other partitions.
        for key in keys:
            wanted = f"{self.value(first, key)} IN ({', '.join({listed(piece, key) for piece in alike})})"
            if any(piece.partition["values"][key["alias"]] is None for piece in alike):
                wanted += f" OR {self.value(first, key)} IS NULL"
            scan = scan.where(wanted)
        rows = {f"({piece.partition['period']}, {', '.join(listed(piece, key) for key in keys)})" for piece in alike}
        periods = spark.sql("VALUES " + ", ".join(rows)).toDF("key_period", *(f"key_{key['alias']}" for key in keys))
        return scan.crossJoin(periods.hint("broadcast")).where(" AND ".join(f"{self.value(first, k)} <=> key_{k['alias']}" for k in keys))


def field_names(layout: Layout) -> list[str]:
    return [f"f{place}" for place in range(len(layout.fields))]
