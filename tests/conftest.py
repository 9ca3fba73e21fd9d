import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import sqlmine

EXAMPLES = int(os.environ.get("SQLMINE_EXAMPLES", "20"))

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=EXAMPLES,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

pytest_plugins = ["tests.engines"]

# A background job inherits an order to ignore Ctrl-C, which many tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)

LAUNCHER = Path(__file__).parents[1] / "cli.py"


@pytest.fixture(scope="session", autouse=True)
def compiled_once():
    """Many tests start the program, which would otherwise be compiled each time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture
def db():
    with sqlmine.connect() as database:
        yield database


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets, which are not part of the project."""
    if "SQLMINE_DATA" not in os.environ:
        pytest.skip("SQLMINE_DATA does not name the folder of public data sets")
    return Path(os.environ["SQLMINE_DATA"]).resolve()


@pytest.fixture
def cli(tmp_path):
    """Run the real program in an empty folder, and check its exit status."""

    def run(*arguments, status=0, stdin=None):
        environment = {name: value for name, value in os.environ.items() if name != "SQLMINE_DB"}
        done = subprocess.run(
            [sys.executable, LAUNCHER, *map(str, arguments)],
            cwd=tmp_path,
            env=environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
