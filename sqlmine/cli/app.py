"""The Typer application, built from the functions that are declared as commands."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from sqlmine.cli.flags import FlagCommand, built, flags_of
from sqlmine.messages import printable, without_passwords
from sqlmine.options import Options

Source = Annotated[
    str,
    typer.Argument(metavar="SOURCE", help="A file, a table, a SELECT, or - for standard input."),
]
OptionalSource = Annotated[
    str | None, typer.Argument(metavar="[SOURCE]", help="A file, a table, a SELECT, or -.")
]
Name = Annotated[str, typer.Argument(metavar="NAME", help="The name of a saved result.")]

Command = Callable[..., None]

_ORDER = (
    "demo load rules itemsets related recommend compare fit predict neighbours tune evaluate "
    "report sql list show refresh install"
)
_FAMILIES = {
    "fit": "Train a classifier: auto, knn, parzen or bayes.",
    "tune": "Compare settings by leave-one-out: knn or parzen.",
}

_declared: dict[str, Command] = {}


def command(name: str | None = None) -> Callable[[Command], Command]:
    """Declare a command. A parameter whose type is an `Options` class stands for all its flags."""

    def declare(function: Command) -> Command:
        _declared[name or function.__name__] = function
        return function

    return declare


@contextmanager
def _hiding_passwords() -> Iterator[None]:
    """A usage error repeats the argument that it is about."""
    try:
        yield
    except Exception as error:  # Typer's versions share no public class for these
        usage: Any = error
        if hasattr(usage, "format_message"):
            usage.message = without_passwords(usage.message)
        raise


class _Commands(typer.core.TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        first = args[0] if args else ""
        if first.startswith("-") and first not in ("-h", "--help", "--version", "--"):
            flag = printable(without_passwords(first.partition("=")[0]))
            ctx.fail(f"Options go after the command: {ctx.command_path} COMMAND {flag} ...")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _hiding_passwords():
            return super().invoke(ctx)

    def list_commands(self, ctx: Any) -> list[str]:
        known = [name for name in _ORDER.split() if name in self.commands]
        return list(dict.fromkeys([*known, *self.commands]))


def application(first_argument: str = "") -> typer.Typer:
    """Building every command would slow a small job, so only the one that is named is built."""
    # Plain help text: importing rich for it would treble the time of `--help`.
    app = typer.Typer(
        help="Association rules and classifiers, computed in SQL where the data is. "
        "Start with: sqlmine demo",
        cls=_Commands,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    named = [name for name in _declared if name.partition(" ")[0] == first_argument]
    if named:
        # No option comes before the command, and looking for one would make Typer import pydantic.
        app.callback(add_help_option=False)(lambda: None)
    else:
        app.callback()(_before_a_command)
    families = {"": app}
    for name in named or _declared:
        family, _, own_name = name.rpartition(" ")
        if family not in families:
            families[family] = typer.Typer(
                help=_FAMILIES[family], cls=_Commands, no_args_is_help=True
            )
            app.add_typer(families[family], name=family)
        function = _declared[name]
        register = families[family].command(own_name, cls=FlagCommand, help=function.__doc__)
        register(_with_flags(function))
    return app


def _with_flags(function: Command) -> Command:
    """The same function, taking flags in place of its `Options` objects."""
    parameters = inspect.signature(function).parameters.values()
    kinds: dict[str, type[Options]] = {
        each.name: each.annotation
        for each in parameters
        if isinstance(each.annotation, type) and issubclass(each.annotation, Options)
    }
    plain = [each for each in parameters if each.name not in kinds]

    def run(**given: Any) -> None:
        options = {name: built(kind, given) for name, kind in kinds.items()}
        function(**{each.name: given[each.name] for each in plain}, **options)

    shown = [*plain, *(flag for kind in kinds.values() for flag in flags_of(kind))]
    run.__signature__ = inspect.Signature(shown)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in shown}
    return run


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        typer.echo(f"sqlmine {version('sqlmine')}")
        raise typer.Exit


def _before_a_command(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """Hold the options that come before a command."""
