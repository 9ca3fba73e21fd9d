"""The versions of the saved format, and how an entry of an earlier one is read today.

Format 1 recorded only the options that differed from their defaults, and no source or time.
"""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

FORMAT_VERSION = 2

# The comment on our views, macros and tables. A user who replaces one removes it, and then owns it.
MARK = "Made by sqlmine"

# The defaults of format 1. They describe what users have stored, so they must never change.
_READING: dict[str, Any] = {
    "where": None,
    "delimiter": None,
    "no_header": False,
    "skip": None,
    "skip_footer": None,
    "encoding": None,
    "decimal": None,
    "sheet": None,
    "features": [],
    "exclude_columns": [],
    "categories": [],
}
_MINING: dict[str, Any] = _READING | {
    "basket": [],
    "item": None,
    "layout": None,
    "bins": 4,
    "min_support": None,
    "min_count": None,
    "top": None,
    "max_length": None,
    "containing": [],
    "exclude_items": [],
    "item_name": None,
    "ignore_case": False,
    "basket_weight": None,
    "by": None,
    "taxonomy": None,
    "sort": None,
    "counting": "auto",
    "max_results": 50_000_000,
}
_RULES: dict[str, Any] = {
    "min_confidence": None,
    "min_lift": None,
    "max_consequent": None,
    "antecedent": [],
    "consequent": [],
    "non_redundant": False,
    "significant": None,
    "correction": "bonferroni",
    "measures": None,
}
_DISTANCES = {"metric": "euclidean", "scale": "standard"}
_TRAINING = _READING | {"max_classes": 2000}
_DEFAULTS_OF_FORMAT_1: Mapping[str, dict[str, Any]] = {
    "itemsets": _MINING | {"closed": False, "maximal": False},
    "rules": _MINING | _RULES,
    "knn": _DISTANCES | {"k": None, "weights": "uniform", "decay": 0.9, "prior": "empirical"},
    "parzen": _DISTANCES | {"h": None, "k": None, "kernel": "gaussian", "prior": "empirical"},
    "bayes": {"alpha": 1.0, "text": [], "density": "gaussian", "prior": "empirical"},
}


def upgraded(kind: str, details: Mapping[str, Any]) -> dict[str, Any]:
    """An entry's details, of any format, as the current format has them."""
    if "format" in details:
        return dict(details)
    settings = dict(details["settings"])
    settings["options"] = deepcopy(_DEFAULTS_OF_FORMAT_1[kind]) | settings["options"]
    if schema := settings.get("schema"):
        # Of how a model's rows were read, only this much was recorded.
        known = {"label": schema["label"], "ignore_case": schema["ignore_case"]}
        settings["training"] = deepcopy(_TRAINING) | known
    unrecorded: dict[str, Any] = {"source": None, "other_sources": {}, "time": None}
    return {**details, **unrecorded, "format": 1, "settings": settings}
