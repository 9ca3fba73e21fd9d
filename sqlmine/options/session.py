"""Options of the command line itself: which database, and how results are printed."""

from pathlib import Path

from sqlmine.options import Options, Topic, option, options


@options
class SessionOptions(Options):
    db: str = option(
        str,
        "A DuckDB file, a SQLAlchemy URL, or sc://host:port for Spark.",
        default="sqlmine.duckdb",
        metavar="TARGET",
        envvar="SQLMINE_DB",
        topic=Topic.DATABASE,
    )
    threads: int | None = option(
        int, "Cores to use; all by default.", least=1, topic=Topic.DATABASE
    )
    memory_limit: str | None = option(
        str, "Spill to disk above this, as in 2GB.", metavar="SIZE", topic=Topic.DATABASE
    )
    show_sql: bool = option(bool, "Print each statement as it runs.", topic=Topic.DATABASE)


@options
class OutputOptions(Options):
    format: str | None = option(
        str, "How to print the result.", choices=("table", "csv", "json"), topic=Topic.OUTPUT
    )
    output: Path | None = option(
        Path, "Write a .csv, .json, .parquet or .xlsx file.", metavar="FILE", topic=Topic.OUTPUT
    )
    limit: int | None = option(
        int, "Only the first rows; a table shows 20.", least=0, topic=Topic.OUTPUT
    )

    def check(self) -> None:
        if self.output is not None and self.output.suffix.lower() != f".{self.format}":
            self.refuse(["format"], "does not go with --output, whose suffix sets the format")
