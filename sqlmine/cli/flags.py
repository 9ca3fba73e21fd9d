"""Turns the fields of `Options` into flags, and the flags that were typed back into `Options`."""

import inspect
import os
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise, takewhile
from typing import Any, TypeVar

import typer
from typer.core import TyperCommand

from sqlmine.options import Options, Spec, Topic

_Options = TypeVar("_Options", bound=Options)


class FlagCommand(TyperCommand):
    """A command that drops no option, and whose help has headings."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        self._require_values(ctx, args)
        typed, surplus, occurrences = self.make_parser(ctx).parse_args(args=list(args))
        given = {name: v for name, v in typed.items() if isinstance(v, str | list | bool)}
        is_incomplete = any(each.required and each.name not in given for each in self.params)
        if surplus or is_incomplete or "help" in given:
            return super().parse_args(ctx, args)  # which explains, and exits
        for flag, times in Counter(occurrences).items():
            if times > 1 and isinstance(given[flag.name or ""], str):
                ctx.fail(f"{flag.opts[0]} takes one value, but was given {times} times.")
        # The text goes on as typed, since `Options` checks it. Typer's own conversion would
        # import pydantic, which takes as long as a small job.
        ctx.params.update(given)
        return []

    def _require_values(self, ctx: Any, args: list[str]) -> None:
        """The parser would take the next flag for a value that was forgotten."""
        takes_value = {
            flag: not getattr(parameter, "is_flag", False)
            for parameter in self.get_params(ctx)
            for flag in parameter.opts
            if flag.startswith("-")
        }
        for flag, following in pairwise(takewhile(lambda each: each != "--", args)):
            if takes_value.get(flag) and (other := following.partition("=")[0]) in takes_value:
                ctx.fail(f"{flag} needs a value. If that is {other}, write {flag}={other}")

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": []}
        sections |= {topic: [] for topic in Topic}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                sections[heading_of(parameter)].append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)


def heading_of(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return "Arguments"
    fallback = Topic.DATABASE if parameter.name == "help" else Topic.MAIN
    return getattr(parameter, "rich_help_panel", None) or fallback


def flags_of(kind: type[Options]) -> list[inspect.Parameter]:
    return [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=_flag(kind.flag(name), spec),
            annotation=_annotation(spec),
        )
        for name, spec in kind.specs().items()
    ]


def built(kind: type[_Options], given: Mapping[str, Any]) -> _Options:
    """The options of one class, from the values of all flags."""
    values = {}
    for name, spec in kind.specs().items():
        value = values[name] = given[name] or None if spec.repeats else given[name]
        if value is None and spec.envvar:
            values[name] = os.environ.get(spec.envvar) or None
        for text in [value] if isinstance(value, str) else value if spec.repeats and value else []:
            _check_usage(kind.flag(name), spec, text)
    return kind(**values)


def _check_usage(flag: str, spec: Spec, text: str) -> None:
    """A wrong kind of value is wrong usage, where one out of range is an error."""
    if spec.choices and text not in spec.choices:
        raise typer.BadParameter(f"choose from {', '.join(spec.choices)}", param_hint=flag)
    if spec.is_number:
        try:
            Fraction(text)
        except (ValueError, ZeroDivisionError):
            raise typer.BadParameter(f"{text!r} is not a number", param_hint=flag) from None


def _flag(flag: str, spec: Spec) -> Any:
    if spec.kind is bool:
        return typer.Option(False, flag, help=spec.help, rich_help_panel=spec.topic)
    return typer.Option(
        None,
        flag,
        help=spec.description + (f" Or set {spec.envvar}." if spec.envvar else ""),
        metavar=spec.metavar or "|".join(spec.choices) or ("N" if spec.kind is int else "X"),
        show_default=False,
        rich_help_panel=spec.topic,
    )


def _annotation(spec: Spec) -> Any:
    if spec.kind is bool:
        return bool
    return list[str] | None if spec.repeats else str | None
