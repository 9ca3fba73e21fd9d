"""Starts a real Spark for the tests, on loopback and in a private folder."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import pytest

MASTERS = {"local": "local[2]", "cluster": "local-cluster[2,1,1024]", "connect": "local[2]"}

_SECONDS_TO_START = 180
# The quick compiler alone gets too small a code cache, which the JVM then sweeps without end.
_QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Xms768m"


class Service(NamedTuple):
    session: Any
    url: str | None


def _settings(mode, folder):
    return {
        "spark.master": MASTERS[mode],
        "spark.driver.host": "127.0.0.1",
        "spark.local.dir": str(folder),
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        # The inputs are tiny, so all the time goes into compiling and scheduling.
        "spark.sql.shuffle.partitions": "2" if mode == "cluster" else "1",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.autoBroadcastJoinThreshold": "-1",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.codegen.factoryMode": "NO_CODEGEN",
        "spark.sql.artifact.isolation.enabled": "false",
        "spark.locality.wait": "0",
        "spark.driver.extraJavaOptions": _QUICK_JVM,
        "spark.executor.extraJavaOptions": _QUICK_JVM,
    }


@contextmanager
def started(mode, folder):
    import pyspark

    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        pytest.exit("Spark needs Java 17 or later. Install it, or unset SQLMINE_SPARK.", 1)
    home = Path(pyspark.__file__).parent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        # The workers of a local cluster find Spark by these.
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        settings = _settings(mode, folder)
        if mode == "connect":
            with _server(home, folder, settings) as url, _session({"spark.remote": url}) as session:
                yield Service(session, url)
        else:
            with _session(settings) as session:
                yield Service(session, None)


def _session(settings):
    from pyspark.sql import SparkSession

    if "spark.remote" in settings:
        return SparkSession.builder.remote(settings["spark.remote"]).create()
    return SparkSession.builder.config(map=settings).getOrCreate()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def _server(home, folder, settings):
    port, log = free_port(), folder / "server.log"
    settings = settings | {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
    }
    command = [
        home / "bin" / "spark-submit",
        "--class=org.apache.spark.sql.connect.service.SparkConnectServer",
        *(f"--conf={name}={value}" for name, value in settings.items()),
    ]
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + _SECONDS_TO_START
            while not _listens(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    pytest.exit(f"The Spark Connect server did not start:\n{log.read_text()}", 1)
                time.sleep(0.2)
            yield f"sc://127.0.0.1:{port}"
        finally:
            server.terminate()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
