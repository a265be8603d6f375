"""Offers a table's partitions as one view, and sets aside what cannot be read."""

from __future__ import annotations

import re
import threading
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import reduce

from pyspark.sql import DataFrame

import job
import layouts
from jvm import Jvm, cause
from layouts import Layout, literal

BY_NAME = "hive"

REASONS = {
    "files_changed": r"FileNotFound|FILE_NOT_EXIST",
    "type_mismatch": r"does not fit the type",
    "storage_failed": r"BlockMissing|AccessControl|Permission denied|java\.net\.|Could not obtain|SafeMode|Standby|path does not exist",
}


@dataclass(eq=False)
class Piece:
    """A file, or a partition that is read by the table's name."""

    partition: job.Partition
    name: str
    layout: Layout


class Source:
    def __init__(self, jvm: Jvm, footers: Executor, source: job.Source) -> None:
        self.jvm, self.footers, self.source = jvm, footers, source
        self.columns = source["columns"]
        self.lock = threading.Lock()
        self.opened = self.audited = False
        self.pieces: list[Piece] = []
        # How many times the view has been defined.
        self.published = 0
        self.types = {column["alias"]: column["type"] for column in self.columns}
        # A fault is added before the view loses the rows that it speaks of.
        self.faults: list[job.Fault] = []

    def open(self) -> None:
        """Creates the view, if this is its first use."""
        with self.lock:
            if self.opened:
                return
            self.pieces = self.find_files() + self.find_named()
            used = list({piece.layout for piece in self.pieces})
            self.types = {column["alias"]: layouts.common_type(column, used) for column in self.columns}
            self.report_mismatches()
            try:
                self.publish()
            except FileNotFoundError:
                if self.source["strict"]:
                    raise
                self.pieces = self.readable(self.pieces)
                self.publish()
            self.opened = True

    def audit(self) -> None:
        """Looks, once, for files to blame for a failed statement, and mends the view if there are any."""
        with self.lock:
            if self.audited or not self.opened:
                return
            self.audited = True
            if self.source["strict"] or self.trial(self.pieces) is None:
                return
            self.jvm = self.jvm.row_by_row()
            self.pieces = self.readable(self.pieces)
            self.publish()

    def trial(self, pieces: list[Piece]) -> Exception | None:
        try:
            self.frame(pieces).write.format("noop").mode("overwrite").save()
        except Exception as error:
            if not self.jvm.alive():
                raise
            return error
        return None

    def readable(self, pieces: list[Piece]) -> list[Piece]:
        """Bisects, since Spark does not always say which file it failed on."""
        error = self.trial(pieces) if pieces else None
        if error is None:
            return pieces
        if len(pieces) == 1:
            self.blame(pieces[0].partition, pieces[0].name, error)
            return []
        half = len(pieces) // 2
        return self.readable(pieces[:half]) + self.readable(pieces[half:])

    def blame(self, partition: job.Partition, name: str, error: Exception) -> None:
        if not self.jvm.alive():
            raise error
        why = re.sub(r"^.*while reading file.*?(SQLSTATE: \w+|Details:) ", "", cause(error))
        reason = next((reason for reason, signs in REASONS.items() if re.search(signs, why)), "corrupt_file")
        self.report(partition["period"], "", reason, f"{name} cannot be read: {why}")

    def report(self, period: int | None, column: str, reason: str, message: str) -> None:
        self.faults.append({"view": self.source["view"], "period": period, "column": column, "reason": reason, "message": message})

    def find_files(self) -> list[Piece]:
        stored = [column for column in self.columns if not column["partition"]]
        known: dict[str, Layout] = {}
        describing = threading.Lock()

        shareable: list[Layout] = []

        def describe(file_format: str, schema: object) -> Layout:
            layout = (layouts.orc_layout if file_format == "orc" else layouts.parquet_layout)(self.jvm, schema, stored)
            if all(map(layout.fits, stored)):
                for other in shareable:
                    if other.absorb(layout):
                        return other
                shareable.append(layout)
            return layout

        def inspect(partition: job.Partition, address: str) -> Piece | None:
            file_format, name = partition["format"], address[len("file://") :] if address.startswith("file://") else address
            try:
                schema = layouts.read_schema(self.jvm, file_format, address)
                text = schema.toString()
                with describing:
                    if text not in known:
                        known[text] = describe(file_format, schema)
                return Piece(partition, name, known[text])
            except Exception as error:
                if self.source["strict"]:  # The file stays, and fails the queries that reach it.
                    fields = [{"name": c["name"], "type": "binary", "nullable": True, "metadata": {}} for c in stored]
                    return Piece(partition, name, Layout(file_format, fields, {c["alias"]: (-1, layouts.UNREADABLE) for c in stored}))
                self.blame(partition, name, error)
                return None

        found = [self.footers.submit(inspect, p, address) for p in self.source["partitions"] for address in p["files"]]
        return [piece for future in found if (piece := future.result())]

    def find_named(self) -> list[Piece]:
        partitions = [partition for partition in self.source["partitions"] if partition["format"] == BY_NAME]
        if not partitions:
            return []
        table = self.source["table"]
        try:
            layout = layouts.named_layout(
                BY_NAME, self.jvm.spark.table(self.source["hive_name"]).schema.jsonValue()["fields"], self.columns
            )
            if self.source["transactional"] and self.unreadable_acid():
                self.report(
                    None, "", "unsupported_file", f"{table} is a Hive ACID table, which Spark cannot read without an extension for it"
                )
                return []
        except Exception as error:
            if not self.jvm.alive():
                raise
            self.report(None, "", "catalog_failed", f"Spark cannot open {table} through Hive: {cause(error)}")
            return []
        for column in self.columns:
            layout.stored.setdefault(column["alias"], (-1, layouts.UNREADABLE))
        return [Piece(partition, f"{table} {partition['name']}".strip(), layout) for partition in partitions]

    def unreadable_acid(self) -> bool:
        """Plain Spark would find no rows in such a table, or dead ones, and say nothing."""
        spark = self.jvm.spark
        properties = {key: value.lower() for key, value in spark.sql(f"SHOW TBLPROPERTIES {self.source['hive_name']}").collect()}
        return properties.get("transactional") == "true" and not re.search(
            "(?i)acid|hortonworks", spark.conf.get("spark.sql.extensions", "") or ""
        )

    def report_mismatches(self) -> None:
        if self.source["strict"]:
            return
        for piece in {(piece.layout, piece.partition["period"]): piece for piece in reversed(self.pieces)}.values():
            for column in self.columns:
                if not piece.layout.fits(column):
                    self.report(piece.partition["period"], column["alias"], "type_mismatch", self.mismatch(piece, column))

    def mismatch(self, piece: Piece, column: job.Column) -> str:
        stored = piece.layout.stored[column["alias"]][1].replace("binary", "a string of bytes")
        return f"{piece.name} holds {column['name']} as {stored}, but the table says {column['declared']}"

    def expression(self, layout: Layout, column: job.Column) -> str | None:
        alias, kind = column["alias"], self.types[column["alias"]]
        if alias in layout.stored:
            place, stored = layout.stored[alias]
            return layouts.convert(f"f{place}", stored, kind)
        return layouts.parse(f"key_{alias}", kind) if column["partition"] else f"CAST(NULL AS {layouts.sql_type(kind)})"

    def publish(self) -> None:
        self.frame(self.pieces).createOrReplaceTempView(self.source["view"])
        self.published += 1

    def frame(self, pieces: list[Piece]) -> DataFrame:
        groups: dict[Layout, list[Piece]] = {}
        for piece in pieces:
            groups.setdefault(piece.layout, []).append(piece)
        if not groups:
            nulls = [f"CAST(NULL AS {layouts.sql_type(kind)}) AS {alias}" for alias, kind in self.types.items()]
            return self.jvm.spark.range(0).selectExpr("0 AS period", *nulls)
        return reduce(lambda a, b: a.unionByName(b, allowMissingColumns=True), map(self.converted, groups.values()))

    def converted(self, pieces: list[Piece]) -> DataFrame:
        layout = pieces[0].layout
        selected = ["CAST(key_period AS int) AS period"]
        for column in self.columns:
            instead = (
                f"raise_error({literal(self.mismatch(pieces[0], column))})"
                if self.source["strict"] and column["alias"] in layout.stored
                else "NULL"
            )
            value = self.expression(layout, column) or f"CAST({instead} AS {layouts.sql_type(self.types[column['alias']])})"
            selected.append(f"{value} AS {column['alias']}")
        return (self.read_named(pieces) if layout.format == BY_NAME else self.read_files(pieces)).selectExpr(*selected)

    def read_files(self, pieces: list[Piece]) -> DataFrame:
        layout = pieces[0].layout
        aliases = [column["alias"] for column in self.columns if column["partition"]]
        keys = [f"key_{name}" for name in ["period", *aliases]]
        files = [
            (
                "file://" + p.name if p.name.startswith("/") else p.name,
                (str(p.partition["period"]), *(p.partition["values"][a] for a in aliases)),
            )
            for p in pieces
        ]
        frame = self.jvm.files(layout.format, layout.fields, [f"dqsweep {key}" for key in keys], files)
        return frame.toDF(*(f"f{place}" for place in range(len(layout.fields))), *keys)

    def read_named(self, pieces: list[Piece]) -> DataFrame:
        layout, spark = pieces[0].layout, self.jvm.spark
        frame = spark.table(self.source["hive_name"]).toDF(*(f"f{place}" for place in range(len(layout.fields))))
        keys = [column for column in self.columns if column["alias"] in pieces[0].partition["values"]]
        if not keys:
            return frame.selectExpr("*", f"{pieces[0].partition['period']} AS key_period")
        rows = {
            (str(p.partition["period"]), *(layouts.parse(literal(p.partition["values"][c["alias"]]), self.types[c["alias"]]) for c in keys))
            for p in pieces
        }
        same = []
        for i, column in enumerate(keys, 1):
            value = self.expression(layout, column)
            # The join alone would be right, but only a filter keeps Spark from opening the other partitions.
            tests = [f"{value} IN ({', '.join({row[i] for row in rows})})"]
            if any(piece.partition["values"][column["alias"]] is None for piece in pieces):
                tests.append(f"{value} IS NULL")
            frame = frame.where(" OR ".join(tests))
            same.append(f"{value} <=> key_{column['alias']}")
        listed = spark.sql("VALUES " + ", ".join(f"({', '.join(row)})" for row in rows))
        listed = listed.toDF("key_period", *(f"key_{column['alias']}" for column in keys))
        return frame.crossJoin(listed.hint("broadcast")).where(" AND ".join(same))
