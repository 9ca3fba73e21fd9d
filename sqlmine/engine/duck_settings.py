"""Settings that hold while a job runs, on a connection or a file that others may be using."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

from sqlmine.messages import Error

ROW_ORDER = "preserve_insertion_order"
ASSUMED = {
    ROW_ORDER: "true",
    "default_order": "ASCENDING",
    "default_null_order": "NULLS_LAST",
    "default_collation": "",
    "integer_division": "false",
    "ieee_floating_point_ops": "true",
    "preserve_identifier_case": "preserve_case",
    "warnings_as_errors": "false",
}
"""DuckDB's defaults, which our SQL relies on."""


class Settings:
    """Puts values of ours in place, and the user's back."""

    def __init__(
        self, run: Callable[[str], list[tuple[Any, ...]]], scope: str, wanted: Mapping[str, str]
    ) -> None:
        self._run, self._scope, self._wanted = run, scope, wanted
        self.displaced: dict[str, str] = {}
        """The user's values of the settings that now have ours."""

    def apply(self) -> None:
        names = [name for name in self._wanted if name not in self.displaced]
        for name, value in self._current(names).items():
            if value != self._wanted[name]:
                self._set(name, self._wanted[name])
                self.displaced[name] = value

    def restore(self, *, but: str | None = None) -> None:
        # An aborted transaction refuses this, and then a later job does it.
        with suppress(Error):
            for name in self.displaced.keys() - {but}:
                # A value that came from a wider scope must go on following that scope.
                self._run(f"RESET {self._scope} {name}")
                if self._current([name])[name] != self.displaced[name]:
                    self._set(name, _as_before(self.displaced[name]))
                del self.displaced[name]

    def _current(self, names: Iterable[str]) -> dict[str, str]:
        names = list(names)
        values = ", ".join(f"current_setting('{name}')::VARCHAR" for name in names)
        return dict(zip(names, self._run(f"SELECT {values}")[0], strict=True)) if names else {}

    def _set(self, name: str, value: str) -> None:
        text = value.replace("'", "''")
        self._run(f"SET {self._scope} {name} = '{text}'")


def _as_before(shown: str) -> str:
    """DuckDB shows a size cut off at one decimal, and would cut 476.8 MiB down again."""
    return re.sub(r"^(\d+\.\d)(?= \wiB$)", r"\g<1>5", shown)
