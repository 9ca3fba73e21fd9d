"""Turns a database's URL into an Engine, and keeps its passwords out of messages."""

import re
from importlib.util import find_spec
from typing import Any, NamedTuple, NoReturn

import sqlalchemy as sa

from sqlmine.messages import Error, quoted, without_passwords

_CONNECT_SECONDS = "15"
_SECRET_OPTION = re.compile(r"pass|pwd|secret|token|credential", re.IGNORECASE)
_MISPLACED_PASSWORD = re.compile(r"(passw(or)?d|pwd)\s*=", re.IGNORECASE)
# A second @ before the options: SQLAlchemy would take the rest of the password for the host.
_UNESCAPED_AT = re.compile(r"://[^:/]*:[^@]*@([^?]*|[^=]*)@")

_EXTRAS = {"psycopg": "'sqlmine[postgres]'", "pymysql": "'sqlmine[mariadb]'"}


class _Drivers(NamedTuple):
    """For a URL that names no driver."""

    ours: str
    older: str
    """The one that SQLAlchemy has long used."""
    older_module: str


_DRIVERS = {
    "postgresql": _Drivers("psycopg", "psycopg2", "psycopg2"),
    "mariadb": _Drivers("pymysql", "mysqldb", "MySQLdb"),
    "mysql": _Drivers("pymysql", "mysqldb", "MySQLdb"),
}


def engine_for(target: str | sa.URL) -> sa.Engine:
    url = _with_driver(_parsed(target))
    try:
        if url.get_dialect().is_async:
            raise Error(f"{quoted(url.drivername)} is an asyncio driver. Name an ordinary one.")
        return sa.create_engine(url, pool_pre_ping=True, **_engine_options(url))
    except ImportError as error:
        package = _EXTRAS.get(str(error.name), error.name)
        fail(f"The driver for {quoted(url.drivername)} is missing: pip install {package}")
    except sa.exc.NoSuchModuleError:
        fail(f"SQLAlchemy has no dialect {quoted(url.drivername)}. Check the URL, or install it.")
    except (sa.exc.ArgumentError, ValueError, TypeError):
        fail(f"This is not a valid URL for {quoted(url.drivername)}. Check its form and options.")


def place(url: sa.URL) -> str:
    """The URL, fit to be shown."""
    return without_passwords(url.set(query={}).render_as_string(hide_password=True))


def without_own_passwords(text: str, url: sa.URL) -> str:
    """A driver's message, with whatever it repeats of the URL's passwords hidden."""
    secrets = [url.password or ""]
    for option, values in url.normalized_query.items():
        secrets += [v for v in values if _SECRET_OPTION.search(option) or _holds_password(v)]
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        # Whole words only: the gaps in "d***t***b***se" would give a short password away.
        text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
    return without_passwords(text)


def fail(message: str) -> NoReturn:
    """Raise with no link to the exception being handled, which may hold a password."""
    error = Error(message)
    try:
        raise error from None
    finally:
        error.__context__ = None


def _parsed(target: str | sa.URL) -> sa.URL:
    try:
        url = sa.make_url(target)
    except (sa.exc.ArgumentError, ValueError):
        fail("The database URL is not of the form dialect://user:password@host:port/database.")
    if isinstance(target, str) and url.password is not None and _UNESCAPED_AT.search(target):
        raise Error("In a database URL, write an @ of the password as %40.")
    # The server would repeat such a name in its errors, and SQLite would make a file of it.
    if any(_holds_password(part or "") for part in (url.username, url.host, url.database)):
        raise Error("In a database URL, the password follows the user: user:password@host.")
    return url


def _holds_password(text: str) -> bool:
    return _MISPLACED_PASSWORD.search(text) is not None


def _with_driver(url: sa.URL) -> sa.URL:
    backend = "postgresql" if url.drivername == "postgres" else url.drivername
    if backend in _DRIVERS:
        ours, older, older_module = _DRIVERS[backend]
        has_only_older = find_spec(older_module) and not find_spec(ours)
        url = url.set(drivername=f"{backend}+{older if has_only_older else ours}")
    driver = url.drivername.partition("+")[2]
    if any(driver in known for known in _DRIVERS.values()) and "connect_timeout" not in url.query:
        return url.update_query_dict({"connect_timeout": _CONNECT_SECONDS})
    return url


def _engine_options(url: sa.URL) -> dict[str, Any]:
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        # Otherwise each thread would see an empty database of its own.
        return {"poolclass": sa.StaticPool, "connect_args": {"check_same_thread": False}}
    if url.get_driver_name() == "pymysql" and url.password:
        # The driver would encode it as Latin-1, where other clients use UTF-8.
        return {"connect_args": {"password": url.password.encode()}}
    return {}
