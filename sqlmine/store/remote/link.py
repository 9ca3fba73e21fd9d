"""The way to another database: its connections, its transactions, and its errors made plain."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from sqlmine.messages import Error
from sqlmine.store.remote import urls
from sqlmine.store.remote.change import Change
from sqlmine.store.remote.sessions import Access, Session, session_type

_SQLITE_STEPS_BETWEEN_SIGNALS = 100_000


class Link:
    def __init__(self, target: object) -> None:
        self._is_ours = isinstance(target, str | sa.URL)
        if isinstance(target, str | sa.URL):
            target = urls.engine_for(target)
            if target.dialect.name == "sqlite":
                sa.event.listen(target, "connect", _let_signals_in)
        if not isinstance(target, sa.Engine):
            raise Error(f"Give a SQLAlchemy URL or Engine, not a {type(target).__name__}.")
        self._engine = target
        self.session_type = session_type(target.dialect)

    @property
    def missing_file(self) -> str | None:
        """The SQLite file that connecting would create."""
        url = self._engine.url
        is_file = url.get_backend_name() == "sqlite" and url.database != ":memory:"
        if is_file and url.database and "uri" not in url.query and not Path(url.database).exists():
            return url.database
        return None

    @contextmanager
    def transaction(self, access: Access = "read") -> Iterator[Session]:
        """Nothing lasts unless the session commits it."""
        with self._plain_errors(), self._connect(access) as connection:
            session = self.session_type(connection)
            with session.transaction(access):
                yield session

    @contextmanager
    def change(self, subject: str) -> Iterator[Change]:
        """Wait for other writers of the same subject, and then make or drop tables."""
        change = None
        try:
            with self.transaction("change") as session:
                yield (change := Change(session, subject))
        finally:
            if change is not None and self.session_type.commits_ddl:
                # On another connection, since this one may be lost. Later changes try again.
                with suppress(Error), self.transaction("change") as session:
                    session.drop_spare_tables(change.lock)

    def close(self) -> None:
        if self._is_ours:
            self._engine.dispose()

    def _connect(self, access: Access) -> sa.Connection:
        engine, url = self._engine, self._engine.url
        if self.missing_file and access == "read":
            # To a reader, a missing SQLite file is an empty database.
            engine = sa.create_engine("sqlite://", poolclass=sa.NullPool)
        try:
            return engine.connect()
        except Exception as error:  # Drivers answer a bad option with errors of any type.
            urls.fail(f"Cannot connect to {urls.place(url)}: {self._cause(error)}")

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        driver: Any = self._engine.dialect.loaded_dbapi
        try:
            yield
        except (sa.exc.SQLAlchemyError, driver.Error) as error:
            if self.session_type.is_interruption(_drivers_own(error)):
                raise KeyboardInterrupt from None
            if self.session_type.is_lock_timeout(_drivers_own(error)):
                urls.fail(str(self.session_type.busy()))
            lead = "The database reports"
            if getattr(error, "connection_invalidated", False):
                lead = f"The connection to {urls.place(self._engine.url)} was lost"
            urls.fail(f"{lead}: {self._cause(error)}")
        except UnicodeEncodeError as error:
            character = ascii(error.object[error.start])
            urls.fail(f"The database's encoding, {error.encoding}, has no character {character}.")

    def _cause(self, error: BaseException) -> str:
        message = self.session_type.message_of(_drivers_own(error))
        lines = urls.without_own_passwords(message, self._engine.url).splitlines()
        cause = " ".join(line for line in lines[:2] if not line.startswith(("LINE ", "[SQL")))
        return " ".join(cause.split())


def _let_signals_in(driver: Any, _record: object) -> None:
    """Python handles a signal only while Python code runs. If that raises, SQLite gives up."""
    driver.set_progress_handler(lambda: None, _SQLITE_STEPS_BETWEEN_SIGNALS)


def _drivers_own(error: BaseException) -> BaseException:
    return getattr(error, "orig", None) or error
