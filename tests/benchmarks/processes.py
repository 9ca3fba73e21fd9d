"""Whole processes, and other servers: start-up, CSV to rules, PostgreSQL and Spark."""

import subprocess
import sys
from functools import partial
from threading import Timer

import duckdb
import pandas as pd

import sqlmine
from tests.benchmarks.harness import Timing, best_of, measure, row, table, versus
from tests.benchmarks.rules import ours, with_pyfim
from tests.benchmarks.workloads import available, database, least_count
from tests.store.servers import postgres_server

MLLIB_SECONDS = 180
PANDAS_SCRIPT = """
import sys, fim, pandas
baskets = pandas.read_csv(sys.argv[1]).groupby("basket")["item"].agg(list).tolist()
print(*fim.fpgrowth(baskets, target="r", supp=0.1, conf=50, zmin=2, mode="o")[:20], sep="\\n")
"""


def _python(folder, *arguments, runs=3):
    def run():
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)

    return best_of(run, runs)


def _exported(folder, name, suffix):
    with duckdb.connect(database(folder, name), read_only=True) as connection:
        connection.execute(f"COPY lines TO '{folder / name}.{suffix}'")
    return f"{folder / name}.{suffix}"


def command_line(folder):
    table("Whole processes", "job", "sqlmine", "peer", "")
    program = partial(_python, folder, "-m", "sqlmine")
    (folder / "tiny.csv").write_text("basket,item\n1,a\n1,b\n2,a\n2,b\n3,a\n")
    for job, imports in [("--help", "typer"), ("rules tiny.csv --min-count 1", "typer, duckdb")]:
        mine = program(*job.split(), runs=10)
        peer = _python(folder, "-c", f"import {imports}", runs=10)
        row(f"`{job}`", mine, f"`import {imports}`", f"{peer} (ours takes {mine.against(peer)})")
    for name in ("shop_1M", "shop_5M"):
        path = _exported(folder, name, "csv")
        mine = program("rules", path, "--min-support", "0.001", "--max-consequent", "1")
        peer = _python(folder, "-c", PANDAS_SCRIPT, path)
        row(f"{name}.csv to rules", mine, "pandas and PyFIM", versus(peer, mine))


def postgres(folder):
    def with_pandas(url):
        lines = pd.read_sql("SELECT basket, item FROM lines", url)
        return with_pyfim(
            lines.groupby("basket")["item"].agg(list).tolist(), least_count("shop_5M")
        )

    table("PostgreSQL to rules", "data", "sqlmine", "`pandas.read_sql` and PyFIM")
    with postgres_server() as url:
        url = url.replace("postgresql:", "postgresql+psycopg:")
        with sqlmine.connect(url) as db:
            db.load(_exported(folder, "shop_5M", "parquet"), table="lines")
        job = partial(ours, min_count=least_count("shop_5M"), max_consequent=1)
        mine = measure(partial(sqlmine.connect, url), job, len)
        row("shop_5M", mine, versus(measure(lambda: url, with_pandas, len), mine))


def spark(folder):
    from py4j.protocol import Py4JError
    from pyspark.ml.fpm import FPGrowth
    from pyspark.sql import SparkSession, functions

    def with_mllib(path, count):
        lines = session.read.parquet(path)
        baskets = lines.groupBy("basket").agg(functions.collect_set("item").alias("items"))
        share = (count - 0.5) / baskets.cache().count()
        model = FPGrowth(minSupport=share, minConfidence=0.5).fit(baskets)
        rules = model.associationRules.toArrow()
        baskets.unpersist()
        return len(rules)

    def with_sqlmine(path, count):
        with sqlmine.connect(session) as db:
            return len(ours(db, path, min_count=count, max_consequent=1))

    def mllib_in_time(*arguments):
        timer = Timer(MLLIB_SECONDS, session.sparkContext.cancelAllJobs)
        timer.start()
        try:
            return best_of(partial(with_mllib, *arguments))
        except Py4JError as error:
            return Timing(MLLIB_SECONDS, gave_up=True) if "cancel" in str(error) else None
        finally:
            timer.cancel()

    builder = SparkSession.builder.master("local[*]").config("spark.driver.memory", "6g")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "8",
        "spark.sql.warehouse.dir": str(folder / "spark"),
    }
    session = builder.config(map=settings | {"spark.ui.showConsoleProgress": "false"}).getOrCreate()
    table("Spark, in one local application", "data", "sqlmine", "MLlib FPGrowth")
    try:
        for warm_up in (with_sqlmine, with_mllib):
            warm_up(_exported(folder, "shop_1M", "parquet"), 500)
        for name in available("retail", "shop_20M"):
            arguments = _exported(folder, name, "parquet"), least_count(name)
            mine = best_of(partial(with_sqlmine, *arguments))
            row(name, mine, versus(mllib_in_time(*arguments), mine))
    finally:
        session.stop()
