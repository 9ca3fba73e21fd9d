"""The way to another database: its connections, its transactions, and its errors made plain."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

import sqlalchemy as sa

from sqlmine.messages import Error, quoted, without_passwords

# Stated, because a caller's Engine may be set to commit every statement.
_ISOLATION = {"postgresql": "READ COMMITTED", "sqlite": "SERIALIZABLE"}


class Link:
    def __init__(self, target: object) -> None:
        self._is_ours = isinstance(target, str | sa.URL)
        if isinstance(target, str | sa.URL):
            target = _engine_for(target)
        if not isinstance(target, sa.Engine):
            raise Error(f"Give a SQLAlchemy URL or Engine, not a {type(target).__name__}.")
        self._engine = target

    @property
    def missing_file(self) -> str | None:
        """The SQLite file that connecting would create."""
        url = self._engine.url
        is_file = url.get_backend_name() == "sqlite" and url.database != ":memory:"
        if is_file and url.database and "uri" not in url.query and not Path(url.database).exists():
            return url.database
        return None

    @contextmanager
    def transaction(self, *, writes: bool = False) -> Iterator[sa.Connection]:
        """All or nothing. To a reader, a missing SQLite file is an empty database."""
        engine = self._engine
        if self.missing_file and not writes:
            engine = sa.create_engine("sqlite://", poolclass=sa.NullPool)
        dialect = engine.dialect.name
        with ExitStack() as stack:
            with self._plain_errors(f"Cannot connect to {self._place}"):
                connection = stack.enter_context(engine.connect())
            with self._plain_errors("The database reports"):
                if dialect in _ISOLATION:
                    connection.execution_options(isolation_level=_ISOLATION[dialect])
                if dialect == "postgresql" and not writes:
                    connection.execution_options(postgresql_readonly=True)
                with connection.begin(), _sqlite_transaction(connection, writes):
                    yield connection

    def close(self) -> None:
        if self._is_ours:
            self._engine.dispose()

    @property
    def _place(self) -> str:
        return self._engine.url.set(query={}).render_as_string(hide_password=True)

    @contextmanager
    def _plain_errors(self, lead: str) -> Iterator[None]:
        driver: Any = self._engine.dialect.loaded_dbapi
        try:
            yield
        except (sa.exc.SQLAlchemyError, driver.Error) as error:
            lines = str(getattr(error, "orig", None) or error).splitlines()
            cause = " ".join(line for line in lines[:2] if not line.startswith(("LINE ", "[SQL")))
            if getattr(error, "connection_invalidated", False):
                lead = f"The connection to {self._place} was lost"
            url = self._engine.url
            for password in filter(None, [url.password, *url.normalized_query.get("password", ())]):
                cause = cause.replace(password, "***")
            _fail(f"{lead}: {without_passwords(' '.join(cause.split()))}")


def _fail(message: str) -> NoReturn:
    """Raise with no link to the exception being handled, which may hold a password."""
    error = Error(message)
    try:
        raise error from None
    finally:
        error.__context__ = None


def _engine_for(target: str | sa.URL) -> sa.Engine:
    try:
        url = sa.make_url(target)
    except (sa.exc.ArgumentError, ValueError):
        _fail("The database URL is not of the form dialect://user:password@host:port/database.")
    if url.password is not None and "@" in f"{url.host}{url.database}{url.query.keys()}":
        raise Error("In a database URL, write an @ of the password as %40.")
    if url.drivername in ("postgres", "postgresql"):
        has_only_old = find_spec("psycopg2") and not find_spec("psycopg")
        url = url.set(drivername="postgresql+psycopg2" if has_only_old else "postgresql+psycopg")
    if url.drivername.startswith("postgresql+psycopg") and "connect_timeout" not in url.query:
        url = url.update_query_dict({"connect_timeout": "15"})
    try:
        if url.get_dialect().is_async:
            raise Error(f"{quoted(url.drivername)} is an asyncio driver. Name an ordinary one.")
        return sa.create_engine(url, pool_pre_ping=True)
    except ImportError as error:
        package = "'sqlmine[postgres]'" if error.name == "psycopg" else error.name
        _fail(f"The driver for {quoted(url.drivername)} is missing: pip install {package}")
    except sa.exc.NoSuchModuleError:
        _fail(f"SQLAlchemy has no dialect {quoted(url.drivername)}. Check the URL, or install it.")
    except (sa.exc.ArgumentError, ValueError, TypeError):
        _fail(f"This is not a valid URL for {quoted(url.drivername)}. Check its form and options.")


@contextmanager
def _sqlite_transaction(connection: sa.Connection, writes: bool) -> Iterator[None]:
    """Python's driver begins only before INSERT and the like, so a DROP would be final."""
    if connection.dialect.name != "sqlite":
        yield
        return
    driver: Any = connection.connection.driver_connection
    if not driver.in_transaction:
        driver.execute("BEGIN")
    [(was_read_only,)] = driver.execute("PRAGMA query_only")
    driver.execute(f"PRAGMA query_only = {int(was_read_only or not writes)}")
    try:
        yield
    finally:
        if not connection.invalidated:
            driver.execute(f"PRAGMA query_only = {was_read_only}")
