"""The Typer application, and the decorator that turns option objects into flags."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from fractions import Fraction
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from sqlmine.options import Options, Spec

_ORDER = "demo load rules itemsets recommend fit predict tune evaluate report sql list show install"


class _InOrderOfUse(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(dict.fromkeys([*_ORDER.split(), *self.commands]))


# Plain help text: importing rich for it would treble the time of `--help`.
app = typer.Typer(
    help="Association rules and classifiers, computed in SQL where the data is. "
    "Start with: sqlmine demo",
    cls=_InOrderOfUse,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

Source = Annotated[
    str,
    typer.Argument(metavar="SOURCE", help="A file, a table, a SELECT, or - for standard input."),
]
OptionalSource = Annotated[
    str | None, typer.Argument(metavar="[SOURCE]", help="A file, a table, a SELECT, or -.")
]
Name = Annotated[str, typer.Argument(metavar="NAME", help="The name of a saved result.")]

Command = Callable[..., None]


@app.callback()
def _version(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=lambda v: _print(v))
    ] = False,
) -> None:
    """Hold the options that come before a command."""


def _print(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"sqlmine {version('sqlmine')}")
        raise typer.Exit


def command(name: str | None = None, parent: typer.Typer = app) -> Callable[[Command], Command]:
    """Register a command. A parameter whose type is an `Options` class stands for all its flags."""

    def register(function: Command) -> Command:
        parameters = inspect.signature(function).parameters.values()
        groups: dict[str, type[Options]] = {
            each.name: each.annotation
            for each in parameters
            if isinstance(each.annotation, type) and issubclass(each.annotation, Options)
        }

        def run(**given: Any) -> None:
            built = {
                name: group(**{field: given.pop(field) for field in group.specs()})
                for name, group in groups.items()
            }
            function(**given, **built)

        plain = [each for each in parameters if each.name not in groups]
        flags = [flag for group in groups.values() for flag in _flags(group)]
        run.__signature__ = inspect.Signature([*plain, *flags])  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in [*plain, *flags]}
        parent.command(name or function.__name__, help=inspect.getdoc(function))(run)
        return function

    return register


def _flags(group: type[Options]) -> list[inspect.Parameter]:
    """A class's own options come first, and those that it inherits after them."""
    order = [name for owner in group.__mro__ for name in vars(owner).get("__annotations__", {})]
    return [
        inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=_flag(group.flag(field.name), field.metadata["spec"], field.default),
            annotation=_annotation(field.metadata["spec"]),
        )
        for field in sorted(fields(group), key=lambda field: order.index(field.name))
    ]


def _flag(flag: str, spec: Spec, default: Any) -> Any:
    def check(text: str) -> str:
        """Wrong kinds of value are wrong usage. The text goes on unchanged, and so stays exact."""
        if spec.choices and text not in spec.choices:
            raise typer.BadParameter(f"choose from {', '.join(spec.choices)}")
        if spec.kind in (int, float, Fraction):
            try:
                Fraction(text)
            except (ValueError, ZeroDivisionError):
                raise typer.BadParameter(f"{text!r} is not a number") from None
        return text

    if spec.kind is bool:
        return typer.Option(False, flag, help=spec.help)
    return typer.Option(
        None if default in (None, ()) else str(default),
        flag,
        help=spec.help + (" Repeatable." if spec.repeats else ""),
        metavar=spec.metavar or "|".join(spec.choices) or ("N" if spec.kind is int else "X"),
        envvar=spec.envvar,
        parser=check,
    )


def _annotation(spec: Spec) -> Any:
    return bool if spec.kind is bool else list[str] | None if spec.repeats else str | None
