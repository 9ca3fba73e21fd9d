"""Writes sqlmine/options/keywords.py, the options as an editor and a type checker see them."""

from dataclasses import is_dataclass
from pathlib import Path

from sqlmine.options import Options
from sqlmine.options.baskets import LoadOptions
from sqlmine.options.classifiers import (
    KNN,
    EvaluateOptions,
    FitOptions,
    KnnGrid,
    NaiveBayes,
    NeighbourOptions,
    Parzen,
    ParzenGrid,
    PredictOptions,
    TrainingOptions,
)
from sqlmine.options.mining import ItemsetOptions, RelatedOptions, RuleOptions
from sqlmine.options.report import ReportOptions
from sqlmine.options.signatures import type_of
from sqlmine.options.using import (
    AnyEvaluateOptions,
    CompareOptions,
    HitOptions,
    RecommendOptions,
    ShowOptions,
)

MODULE = Path(__file__).parents[2] / "sqlmine" / "options" / "keywords.py"

_HEAD = '''"""The options of each method, for editors and type checkers.

Generated from the `Options` classes by: python -m tests.docs.reference
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Literal, TypedDict
'''

_OWN = [LoadOptions, ItemsetOptions, RuleOptions, RecommendOptions, ReportOptions]
_OWN += [FitOptions, PredictOptions, NeighbourOptions, EvaluateOptions]
_OWN += [AnyEvaluateOptions, CompareOptions, HitOptions, RelatedOptions, ShowOptions]
# `fit` and `tune` also take the settings of whichever method they are given.
_COMBINED = {
    "FitMethodKeywords": (FitOptions, [KNN, Parzen, NaiveBayes]),
    "TuneKeywords": (TrainingOptions, [KnnGrid, ParzenGrid]),
}


def _name(kind):
    return "TypedDict" if kind is Options else kind.__name__.replace("Options", "Keywords")


def _field(option, kind):
    """Wrapped as the formatter would."""
    line = f"    {option}: {kind}"
    wrapped = kind.replace(" | ", "\n        | ")
    return line if len(line) <= 100 else f"    {option}: (\n        {wrapped}\n    )"


def _class(name, base, specs):
    lines = [f"class {name}({_name(base)}, total=False):"]
    for option, spec in specs.items():
        if option not in base.specs():
            lines += [_field(option, type_of(spec)), f'    """{spec.description}"""']
    return "\n".join(lines)


def module():
    kinds = [each for kind in _OWN for each in reversed(kind.__mro__) if is_dataclass(each)]
    kinds = [kind for kind in dict.fromkeys(kinds) if kind is not Options]
    classes = [_class(_name(kind), kind.__base__, kind.specs()) for kind in kinds]
    for name, (base, methods) in _COMBINED.items():
        specs = {option: spec for kind in methods[::-1] for option, spec in kind.specs().items()}
        classes.append(_class(name, base, specs))
    return "\n\n\n".join([_HEAD.rstrip(), *classes]) + "\n"
