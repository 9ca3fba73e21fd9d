"""Shows a method's options to `help`, notebooks and `inspect`, as if each were a parameter."""

import inspect
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

from sqlmine.options import Options, Spec

_Method = TypeVar("_Method", bound=Callable[..., Any])
_Kind = TypeVar("_Kind", bound=type[Options])


def takes(*kinds: type[Options]) -> Callable[[_Method], _Method]:
    """For a method whose `**options` are the fields of these classes."""

    def describe(method: _Method) -> _Method:
        specs = {name: spec for kind in kinds for name, spec in kind.specs().items()}
        signature = inspect.signature(method)
        *own, _options = signature.parameters.values()
        keywords = [_parameter(name, spec) for name, spec in specs.items()]
        described: Any = method
        described.__signature__ = signature.replace(parameters=[*own, *keywords])
        lines = [f"    {name}: {spec.description}" for name, spec in specs.items()]
        described.__doc__ = "\n".join([inspect.cleandoc(method.__doc__ or ""), "", "Args:", *lines])
        return method

    return describe


def lists_settings(kind: _Kind) -> _Kind:
    """For a class of options that users make themselves."""
    lines = [
        f"    {name}: {spec.description}"
        + (f" One of {', '.join(spec.choices)}." if spec.choices else "")
        for name, spec in kind.specs().items()
    ]
    kind.__doc__ = "\n".join([kind.__doc__ or "", "", "Args:", *lines])
    return kind


def type_of(spec: Spec) -> str:
    """What a caller may pass, as an annotation."""
    if spec.kind is object:
        return "Any"
    one = "float | Fraction" if spec.kind is Fraction else spec.kind.__name__
    if spec.choices:
        one = "Literal[" + ", ".join(f'"{choice}"' for choice in spec.choices) + "]"
    if spec.metavar == "ITEM":
        one = "str | int"
    several = f" | Iterable[{one}]" if spec.repeats else ""
    return one + several + (" | None" if spec.unset is None else "")


def _parameter(name: str, spec: Spec) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=spec.unset, annotation=type_of(spec))
