"""Options travel as validated, frozen objects. Flags and keywords are built from their fields."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from fractions import Fraction
from functools import cache
from typing import Any, Self, TypeVar, cast, dataclass_transform

from sqlmine.messages import Error, quoted, suggestion

_Class = TypeVar("_Class")


class Topic(StrEnum):
    """The headings of a command's help, in order."""

    MAIN = "Everyday options"
    CHOOSING = "Choosing results"
    BASKETS = "Baskets and items"
    COLUMNS = "Choosing columns"
    FILES = "Reading files"
    OUTPUT = "Output"
    LIMITS = "Limits"
    DATABASE = "Database and program"


@dataclass(frozen=True)
class Spec:
    """How one option is parsed, checked and explained."""

    kind: type
    help: str
    default: Any = None
    topic: Topic = Topic.MAIN
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    least: int | None = None
    repeats: bool = False
    joined_by: Callable[[Sequence[Any]], Any] | None = None
    """Makes one value of an option that repeats."""
    flag: str | None = None
    envvar: str | None = None

    @property
    def is_number(self) -> bool:
        return self.kind in (int, float, Fraction)

    @property
    def unset(self) -> Any:
        """The value of an option that is not given."""
        if self.repeats and not self.joined_by:
            return ()
        return False if self.kind is bool else self.default

    @property
    def description(self) -> str:
        repeats = " Repeatable." if self.repeats else ""
        return self.help + repeats + (f" Default: {self.default}." if self.default else "")


def option(kind: type, help: str, **details: Any) -> Any:
    """Declares a field of an `Options` class. `details` are those of `Spec`."""
    spec = Spec(kind, help, **details)
    return field(default=spec.unset, metadata={"spec": spec})


@dataclass_transform(kw_only_default=True, frozen_default=True)
def options(kind: type[_Class]) -> type[_Class]:
    """Declares a class of options. Writing methods that none needs would slow every start."""
    return dataclass(frozen=True, kw_only=True, repr=False, eq=False)(kind)


@dataclass(frozen=True)
class Options:
    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            object.__setattr__(self, name, _checked(getattr(self, name), spec, self.flag(name)))
        self.check()

    def check(self) -> None:
        """Refuse values that are out of range, or make no sense together."""

    @classmethod
    def specs(cls) -> Mapping[str, Spec]:
        return _specs(cast(type, cls))

    @classmethod
    def flag(cls, name: str) -> str:
        return cls.specs()[name].flag or f"--{name.replace('_', '-')}"

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        for name in given.keys() - cls.specs().keys():
            raise Error(f"There is no option {quoted(name)} here.{suggestion(name, cls.specs())}")
        return cls(**given)

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        given = {}
        for name, spec in self.specs().items():
            value = getattr(self, name)
            # A data frame cannot be compared with None.
            if value is not None and (spec.unset is None or value != spec.unset):
                given[name] = value
        return given

    def recorded(self) -> dict[str, Any]:
        """Every option, defaults included, as JSON can hold it and `of` can read it back."""
        return {name: _recordable(getattr(self, name)) for name in self.specs()}

    @classmethod
    def in_effect(cls, recorded: Mapping[str, Any]) -> dict[str, Any]:
        """Recorded options, less the defaults that played no part and may since have changed."""
        return dict(recorded)

    def refuse(self, names: Iterable[str], reason: str) -> None:
        given = self.given()
        for name in names:
            if name in given:
                raise Error(f"{self.flag(name)} {reason}.")


@cache
def _specs(kind: Any) -> dict[str, Spec]:
    return {each.name: each.metadata["spec"] for each in fields(kind)}


def _recordable(value: object) -> object:
    if isinstance(value, Fraction):
        is_short_decimal = Fraction(str(float(value))) == value
        return float(value) if is_short_decimal else str(value)
    return list(value) if isinstance(value, tuple) else value


def _checked(value: Any, spec: Spec, flag: str) -> Any:
    if value is None:
        return spec.unset
    if spec.repeats:
        values = tuple(dict.fromkeys(parsed(each, spec, flag) for each in many(value)))
        return spec.joined_by(values) if spec.joined_by else values
    if spec.kind is not object and isinstance(value, list | tuple | set):
        raise Error(f"{flag} takes one value, not several.")
    return parsed(value, spec, flag)


def many(value: Any) -> list[Any]:
    """One value, several or none, as a list."""
    if value is None:
        return []
    return [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)


def parsed(value: Any, spec: Spec, flag: str) -> Any:
    if spec.choices and value not in spec.choices:
        raise Error(f"{flag} must be one of {', '.join(spec.choices)}, not {quoted(value)}.")
    if spec.kind is bool and value not in (True, False):
        raise Error(f"{flag} is True or False, not {quoted(value)}.")
    if spec.kind is object:
        return value
    return _number(value, spec, flag) if spec.is_number else spec.kind(value)


def _number(value: Any, spec: Spec, flag: str) -> Any:
    try:
        # Through text, so that 0.07 is the decimal that was typed and not the nearest float.
        number = Fraction(str(value))
        float(number)
    except (ValueError, ZeroDivisionError, OverflowError):
        raise Error(f"{flag} must be a number, not {quoted(value)}.") from None
    if spec.kind is int and number.denominator != 1:
        raise Error(f"{flag} must be a whole number, not {value}.")
    if spec.kind is int and abs(number) >= 2**63:
        raise Error(f"{flag} is too large: {value}.")
    if spec.least is not None and number < spec.least:
        raise Error(f"{flag} must be at least {spec.least}, not {value}.")
    return spec.kind(number)
