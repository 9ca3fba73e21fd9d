"""Private database servers on loopback, for as long as the tests run."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

PASSWORD = "open-sesame"
_START_SECONDS = 60


@contextmanager
def postgres_server():
    """Yield its URL, or skip the test."""
    pytest.importorskip("psycopg", reason="the PostgreSQL driver psycopg is not installed")
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    if initdb is None:
        pytest.skip("PostgreSQL's server programs are not installed")
    with _home("postgres", {"password": PASSWORD}) as (folder, user):

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        port = _free_port()
        run("initdb", "-U", "miner", "--pwfile=password", "-A", "password", "-E", "UTF8", "-N")
        options = f"-h 127.0.0.1 -p {port} -k '' -F"
        run("pg_ctl", "-o", options, "-l", "log", "start")
        try:
            yield f"postgresql://miner:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@contextmanager
def mariadb_server():
    """Yield its URL, or skip the test. Its defaults are unkind: Latin-1, MyISAM, and not strict."""
    pytest.importorskip("pymysql", reason="the MariaDB driver pymysql is not installed")
    server = shutil.which("mariadbd") or shutil.which("mariadbd", path="/usr/sbin")
    installer = shutil.which("mariadb-install-db")
    if server is None or installer is None:
        pytest.skip("MariaDB's server programs are not installed")
    setup = f"""
        CREATE DATABASE shop;
        CREATE USER miner@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';
        GRANT ALL ON *.* TO miner@'127.0.0.1';
    """
    with _home("mysql", {"setup.sql": setup}) as (folder, user):
        port = _free_port()
        options = [
            "--no-defaults",
            f"--datadir={folder}/data",
            "--innodb-log-file-size=16M",
            "--innodb-flush-log-at-trx-commit=0",
            "--debug-no-sync",
        ]
        serving = [
            "--bind-address=127.0.0.1",
            f"--port={port}",
            f"--socket={folder}/socket",
            f"--init-file={folder}/setup.sql",
            f"--log-error={folder}/server.log",
            "--skip-name-resolve",
            "--character-set-server=latin1",
            "--default-storage-engine=MyISAM",
            "--sql-mode=",
        ]
        install = [installer, *options, "--skip-test-db"]
        subprocess.run(install, user=user, cwd=folder, check=True, capture_output=True)
        with subprocess.Popen(
            [server, *options, *serving], user=user, cwd=folder, stderr=subprocess.DEVNULL
        ) as process:
            try:
                _await_ready(process, Path(folder, "server.log"))
                yield f"mariadb://miner:{PASSWORD}@127.0.0.1:{port}/shop"
            finally:
                process.kill()


@contextmanager
def _home(account, files):
    """Yield a folder with these files, and the user to run as: servers refuse to run as root."""
    user = account if os.geteuid() == 0 else None
    with TemporaryDirectory(prefix=f"server-{account}-") as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        if user:
            for path in (folder, *Path(folder).iterdir()):
                shutil.chown(path, user)
        yield folder, user


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _await_ready(process, log):
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if log.exists() and "ready for connections" in log.read_text():
            return
        time.sleep(0.05)
    raise RuntimeError(f"MariaDB did not start:\n{log.read_text()}")
