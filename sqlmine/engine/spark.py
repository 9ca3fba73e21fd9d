"""The cluster engine: Spark SQL, through a classic session or Spark Connect."""

import logging
import math
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import duckdb

from sqlmine.engine.base import BatchFunction, DataError, EmbeddedEngine, Engine
from sqlmine.engine.duck import DuckEngine, translated_errors
from sqlmine.engine.relation import Relation
from sqlmine.messages import Error, without_passwords

_INSTALL = "Spark needs more packages: pip install 'sqlmine[spark]'"

try:
    import grpc
    import pyarrow
    from py4j.protocol import Py4JError
    from pyspark import StorageLevel
    from pyspark.errors import PySparkException
    from pyspark.logger import PySparkLogger
    from pyspark.sql import DataFrame, SparkSession, types
    from pyspark.sql.pandas.types import from_arrow_schema
except ImportError as error:
    raise Error(_INSTALL) from error

__all__ = ["DataFrame", "SparkEngine", "spark_errors"]

MOST_ROWS_FETCHED = 1_000_000
_MOST_PARTITIONS = 1_000_000
_ROWS_PER_TASK = 20_000
_SECONDS_TO_CONNECT = 5

_DUCKDB_TYPES = {
    "string": "VARCHAR",
    "char": "VARCHAR",
    "varchar": "VARCHAR",
    "byte": "TINYINT",
    "short": "SMALLINT",
    "long": "BIGINT",
    "binary": "BLOB",
    "timestamp_ntz": "TIMESTAMP",
    "void": "INTEGER",
}

# DuckDB's types that Spark lacks, and what holds their values.
_STAND_INS = {
    r"^(UTINYINT|USMALLINT|UINTEGER)": "BIGINT",
    r"^(UBIGINT|U?HUGEINT)": "DECIMAL(38, 0)",
    r"^(ENUM\(.*\)|UUID|TIME\b(?: WITH TIME ZONE)?)": "VARCHAR",
    r"^TIMESTAMP_(S|MS|NS)": "TIMESTAMP",
    r'^"NULL"': "INTEGER",
}


@contextmanager
def spark_errors() -> Iterator[None]:
    """Turn Spark's errors into ours, and keep PySpark from also logging them as JSON."""

    def silence(record: logging.LogRecord) -> bool:
        return False

    logger = PySparkLogger.getLogger("SQLQueryContextLogger")
    logger.addFilter(silence)
    try:
        yield
    except (PySparkException, Py4JError, grpc.RpcError, ConnectionError) as error:
        # For a failure inside the JVM, the first lines name only the calls that it came through.
        text = re.sub(r"^An error occurred while calling .*\n: ", "", str(error).strip())
        text = re.sub(r"^.*awaitResult: *\n(\s+at .*\n)*Caused by: ", "", text)
        cause = re.sub(r"^\[[\w.]+\] |\s*SQLSTATE: .*", "", text.partition("\n")[0])
        kind = DataError if "CAST_INVALID_INPUT" in text else Error
        raise kind(f"Spark: {without_passwords(cause)}") from error
    finally:
        logger.removeFilter(silence)


class SparkEngine(Engine):
    dialect = "spark"
    fullest_word = 12  # planning the sums of a full word takes minutes
    widest_bitmap = 64

    def __init__(self, session: SparkSession) -> None:
        """Work in a caller's session, which is never stopped or reconfigured."""
        super().__init__()
        self.session = session
        self._owns_session = False
        self._checkpoints: dict[str, DataFrame] = {}
        with spark_errors():
            if session.conf.get("spark.sql.parser.escapedStringLiterals") == "true":
                raise Error(
                    "sqlmine cannot quote text while spark.sql.parser.escapedStringLiterals "
                    "is true. Give it a session where that is false."
                )

    @classmethod
    def open(cls, url: str) -> Self:
        """Start a session of our own on a Spark Connect server."""
        try:
            # PySpark warns about the version of pandas, which our own session never uses.
            with warnings.catch_warnings(action="ignore", category=FutureWarning):
                from pyspark.sql.connect.client.core import DefaultChannelBuilder
        except ImportError as error:
            raise Error(_INSTALL) from error
        try:
            address = DefaultChannelBuilder(url)
        except (PySparkException, ValueError):
            # PySpark's own message would repeat the URL, with its token.
            raise Error("A Spark Connect URL is sc://host:port/;name=value;name=value") from None
        # Left to itself, the client retries for ten minutes.
        with address.toChannel() as channel:
            try:
                grpc.channel_ready_future(channel).result(_SECONDS_TO_CONNECT)
            except grpc.FutureTimeoutError:
                raise Error(
                    f"No Spark Connect server answers at {address.endpoint}. "
                    "Check the address, and that the server is running."
                ) from None
        with spark_errors(), warnings.catch_warnings(action="ignore", category=FutureWarning):
            engine = cls(SparkSession.builder.remote(url).create())
        engine._owns_session = True
        return engine

    def close(self) -> None:
        super().close()
        if self._owns_session:
            self._owns_session = False
            with spark_errors():
                self.session.stop()

    def reads_path(self, source: str) -> bool:
        with suppress(OSError):  # too long for a path, as a query may be
            if "/" in source and Path(source).is_dir():
                return True
        is_url = re.match(r"\w+://", source) is not None
        ends_in_comment = source.endswith("*/")
        is_named_so = source.lower().endswith((".parquet", "/")) and "\n" not in source
        return is_url or (is_named_so and not ends_in_comment)

    def frame(self, statement: str) -> DataFrame:
        """A query's rows, not yet computed. Any other statement runs at once."""
        self.show_sql(statement)
        with spark_errors():
            return self.session.sql(statement)

    def computed_once(self, rows: Relation, purpose: str) -> Relation:
        return self.store(rows, purpose)

    def columns(self, rows: Relation) -> dict[str, str]:
        # As a subquery it cannot be a command, which Spark would run.
        with spark_errors():
            schema = self.session.sql(rows.select().query).schema
        return {field.name: _duckdb_type(field.dataType) for field in schema}

    def register(self, data: object) -> Relation:
        view = self.scratch.reserve("frame", self._drop)
        name = view.sql
        with spark_errors():
            if not isinstance(data, DataFrame):
                table = _as_arrow(data)
                # Else a time with no zone is put in Spark's, where it may not exist.
                schema = from_arrow_schema(table.schema, prefer_timestamp_ntz=True)
                data = self.session.createDataFrame(table, schema)
            # Dropping a view uncaches its plan, which therefore must not be the caller's own.
            data.where(f"{self.text(name)} IS NOT NULL").createTempView(name)
            if not self.session.catalog.tableExists(name):
                data.sparkSession.catalog.dropTempView(name)
                raise Error("This DataFrame is of another session. Pass that one to connect().")
        return view

    def arrays(self, rows: Relation) -> Mapping[str, Any]:
        embedded, fetched = self.local(rows)
        return embedded.arrays(fetched)

    def apply(
        self,
        function: BatchFunction,
        rows: Relation,
        count: int,
        batch: int,
        columns: Mapping[str, str],
    ) -> Relation:
        """Run a function on the executors, over batches of rows whose `number`s lie together."""
        typed = ", ".join(f"{name}::{kind} AS {name}" for name, kind in columns.items())

        def on_executor(chunks: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
            with closing(DuckEngine.open(threads=1)) as engine:
                for chunk in chunks:
                    for start in range(0, chunk.num_rows, batch):
                        with engine.job():
                            given = pyarrow.Table.from_batches([chunk.slice(start, batch)])
                            arrays = engine.arrays(engine.register(given))
                            output = engine.register(function(engine, arrays))
                            answer = engine.bind(output.select(typed))
                            yield from answer.to_arrow_table().to_batches()

        tasks = math.ceil(count / min(batch, _ROWS_PER_TASK)) or 1
        schema = ", ".join(f"{name} {kind}" for name, kind in columns.items())
        with spark_errors():
            spread = self.frame(rows.query).repartitionByRange(tasks, "number")
            outputs = self.register(spread.mapInArrow(on_executor, schema))
        return self.store(outputs, "batches")

    @cached_property
    def embedded(self) -> DuckEngine:
        return DuckEngine(duckdb.connect())

    def local(self, rows: Relation) -> tuple[EmbeddedEngine, Relation]:
        with spark_errors():
            frame = self.frame(rows.query)
            schema = frame.schema
            # Columns go by position, as names may repeat.
            places = [f"c{place}" for place in range(len(schema))]
            values = map(_as_shown, places, schema)
            table = frame.toDF(*places).selectExpr(*values).limit(MOST_ROWS_FETCHED + 1).toArrow()
        if table.num_rows > MOST_ROWS_FETCHED:
            raise Error(
                f"At most {MOST_ROWS_FETCHED:,} rows are fetched from Spark, and this has more. "
                "Keep them in the cluster with --save or --into, or set --limit."
            )
        # An engine for each fetch, so that the rows are freed with their last reader.
        embedded = DuckEngine(duckdb.connect())
        return embedded, embedded.register(table.rename_columns(schema.names))

    def _run(self, statement: str) -> list[tuple[Any, ...]]:
        with spark_errors():
            return [tuple(row) for row in self.session.sql(statement).collect()]

    def _store(self, name: str, query: str) -> int:
        # The checkpoint cuts the lineage, but keeps the planner's guess at its size, and guesses
        # multiply from level to level. The cache over it knows the true size.
        with spark_errors():
            # This merges no partitions. It hides how the rows are partitioned and ordered, which
            # would make one side of a self-join miss the cache.
            plain = self.frame(query).coalesce(_MOST_PARTITIONS)
            rows = self._checkpoints[name] = plain.localCheckpoint(False, StorageLevel.DISK_ONLY)
            rows.createTempView(name)
            return rows.cache().count()

    def _drop(self, name: str) -> None:
        with spark_errors():
            rows = self._checkpoints.pop(name, None)
            self.session.catalog.dropTempView(name)
            # A Connect server frees a checkpoint once the client lets go of it.
            in_jvm = None if rows is None else vars(rows).get("_jdf")
            if in_jvm is not None:
                in_jvm.logicalPlan().rdd().unpersist(False)


def _as_shown(column: str, field: types.StructField) -> str:
    """A time with a zone is fetched as the session's clock shows it."""
    has_zone = isinstance(field.dataType, types.TimestampType)
    return f"{column}::TIMESTAMP_NTZ" if has_zone else column


def _duckdb_type(kind: types.DataType) -> str:
    if isinstance(kind, types.ArrayType):
        return f"{_duckdb_type(kind.elementType)}[]"
    if isinstance(kind, types.DecimalType):
        return kind.simpleString().upper()
    return _DUCKDB_TYPES.get(kind.typeName(), kind.typeName().upper())


def _as_arrow(data: object) -> pyarrow.Table:
    """Read local data through DuckDB, so that its values mean the same on both engines."""
    with closing(DuckEngine.open()) as embedded, translated_errors():
        is_relation = isinstance(data, duckdb.DuckDBPyRelation)
        rows: Any = data if is_relation else embedded.bind(embedded.register(data))
        values = [
            _as_spark_holds(rows, embedded.name(name), str(kind))
            for name, kind in zip(rows.columns, rows.types, strict=True)
        ]
        return rows.project(", ".join(values)).to_arrow_table()


def _as_spark_holds(rows: duckdb.DuckDBPyRelation, column: str, kind: str) -> str:
    wanted = kind
    for lacking, stand_in in _STAND_INS.items():
        wanted = re.sub(lacking, stand_in, wanted, flags=re.DOTALL)
    if kind == "TIMESTAMP_NS" and len(rows.filter(f"epoch_ns({column}) % 1000 <> 0")):
        raise Error(f"Spark cannot keep the nanoseconds in column {column}. Round them first.")
    return column if wanted == kind else f"{column}::{wanted} AS {column}"
