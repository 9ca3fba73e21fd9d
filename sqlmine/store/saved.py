"""What a result stores, and its entry in the register of saved results."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Any, Self

from sqlmine.engine import Relation
from sqlmine.options import Options
from sqlmine.options.classifiers import METHODS
from sqlmine.options.mining import ItemsetOptions, RelatedOptions, RuleOptions
from sqlmine.store.formats import FORMAT_VERSION, upgraded
from sqlmine.store.origin import Origin, without_secrets

_OPTIONS: Mapping[str, type[Options]] = {
    "rules": RuleOptions,
    "itemsets": ItemsetOptions,
    "related": RelatedOptions,
    **METHODS,
}


@dataclass(frozen=True)
class Contents:
    """What a result stores. Views and macros are public, as NAME_suffix; parts are ours."""

    kind: str
    settings: Mapping[str, Any]
    """Under "options", every option of the result's kind, defaults included."""
    parts: Mapping[str, Relation]
    """The rows of each private table."""
    views: Callable[[Mapping[str, Relation]], Mapping[str, Relation]] = lambda parts: {}
    """Given the parts' tables, a query for each suffix."""
    macros: Mapping[str, str] = field(default_factory=dict)
    """For each suffix, a DuckDB macro's parameters and body."""
    other_sources: Mapping[str, object] = field(default_factory=dict)
    """The options that are sources themselves, such as a taxonomy."""


@dataclass(frozen=True)
class Saved:
    """An entry in the register of saved results."""

    name: str
    kind: str
    format: int
    settings: dict[str, Any]
    parts: list[str]
    views: list[str]
    macros: list[str]
    source: Origin | None
    """Format 1 recorded neither this nor the time."""
    other_sources: dict[str, Origin]
    time: datetime | None
    """When it was saved, in UTC."""

    @classmethod
    def of(
        cls, name: str, contents: Contents, source: object, origin: Callable[[object], Origin]
    ) -> Self:
        as_json = json.dumps(contents.settings, default=str)
        return cls(
            name=name,
            kind=contents.kind,
            format=FORMAT_VERSION,
            settings=json.loads(as_json, object_hook=_with_safe_conditions),
            parts=list(contents.parts),
            views=list(contents.views(contents.parts)),
            macros=list(contents.macros),
            source=origin(source),
            other_sources={key: origin(each) for key, each in contents.other_sources.items()},
            time=datetime.now(UTC).replace(microsecond=0),
        )

    @classmethod
    def from_row(cls, name: str, kind: str, details: str) -> Self:
        fields = upgraded(kind, json.loads(details))
        source, others, time = fields["source"], fields["other_sources"], fields["time"]
        fields["source"] = source and Origin(**source)
        fields["other_sources"] = {key: Origin(**each) for key, each in others.items()}
        fields["time"] = time and datetime.fromisoformat(time)
        return cls(name, kind, **fields)

    def to_row(self) -> tuple[str, str, str]:
        details = asdict(self)
        return details.pop("name"), details.pop("kind"), json.dumps(details, default=str)

    @property
    def job(self) -> str:
        """What made it. That is its kind, except that `related` makes rules."""
        return str(self.settings.get("job", self.kind))

    @property
    def given(self) -> dict[str, Any]:
        """The options that differ from today's defaults."""
        defaults = _OPTIONS.get(self.job, _OPTIONS[self.kind])().recorded()
        options = self.settings["options"].items()
        unset: tuple[object, ...] = (None, [])
        return {
            name: value
            for name, value in options
            if value not in unset and value != defaults.get(name)
        }

    @property
    def summary(self) -> str:
        """`given`, on one line."""
        return " ".join(f"{name}={_as_text(value)}" for name, value in self.given.items())

    def public_name(self, suffix: str) -> str:
        return f"{self.name}_{suffix}"

    @property
    def public_names(self) -> list[str]:
        return [self.public_name(suffix) for suffix in self.views + self.macros]


def part_name(name: str, part: str) -> str:
    return f"{name}__{part}"


def _as_text(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _with_safe_conditions(options: dict[str, Any]) -> dict[str, Any]:
    """--where is SQL, so it may hold a password as a query may."""
    where = options.get("where")
    if isinstance(where, str):
        options["where"] = without_secrets(where)
    elif isinstance(where, list):
        options["where"] = [without_secrets(condition) for condition in where]
    return options
