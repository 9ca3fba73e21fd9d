"""Options travel as validated, frozen objects. The CLI builds its flags from the same fields."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, Self

from sqlmine.messages import Error, quoted, suggestion


@dataclass(frozen=True)
class Spec:
    """How one option is parsed, checked and explained."""

    kind: type
    help: str
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    least: int | None = None
    repeats: bool = False
    flag: str | None = None
    envvar: str | None = None


def option(kind: type, help: str, default: Any = None, **details: Any) -> Any:
    spec = Spec(kind, help, **details)
    unset = () if spec.repeats else False if kind is bool else default
    return field(default=unset, metadata={"spec": spec})


@dataclass(frozen=True)
class Options:
    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            value, flag = getattr(self, name), self.flag(name)
            if spec.repeats:
                value = tuple(dict.fromkeys(parsed(each, spec, flag) for each in many(value)))
            elif value is not None:
                value = parsed(value, spec, flag)
            else:
                value = getattr(type(self), name)
            object.__setattr__(self, name, value)
        self.check()

    def check(self) -> None:
        """Refuse values that are out of range, or make no sense together."""

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        return {each.name: each.metadata["spec"] for each in fields(cls)}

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
        values = {each.name: (getattr(self, each.name), each.default) for each in fields(self)}
        return {
            name: value
            for name, (value, default) in values.items()
            if (value is not None if default is None else value != default)
        }

    def recorded(self) -> dict[str, Any]:
        """Every option, defaults included, as JSON can hold it and `of` can read it back."""
        return {name: _recordable(getattr(self, name)) for name in self.specs()}

    def refuse(self, names: Iterable[str], reason: str) -> None:
        given = self.given()
        for name in names:
            if name in given:
                raise Error(f"{self.flag(name)} {reason}.")


def _recordable(value: object) -> object:
    if isinstance(value, Fraction):
        is_short_decimal = Fraction(str(float(value))) == value
        return float(value) if is_short_decimal else str(value)
    return list(value) if isinstance(value, tuple) else value


def many(value: Any) -> list[Any]:
    """One value, several or none, as a list."""
    if value is None:
        return []
    return [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)


def parsed(value: Any, spec: Spec, flag: str) -> Any:
    if spec.choices and value not in spec.choices:
        raise Error(f"{flag} must be one of {', '.join(spec.choices)}, not {quoted(value)}.")
    if spec.kind is object:
        return value
    if spec.kind not in (int, float, Fraction):
        return spec.kind(value)
    try:
        # Through text, so that 0.07 is the decimal that was typed and not the nearest float.
        number = Fraction(str(value))
    except (ValueError, ZeroDivisionError):
        raise Error(f"{flag} must be a number, not {quoted(value)}.") from None
    if spec.kind is int and number.denominator != 1:
        raise Error(f"{flag} must be a whole number, not {value}.")
    if spec.least is not None and number < spec.least:
        raise Error(f"{flag} must be at least {spec.least}, not {value}.")
    return spec.kind(number)
