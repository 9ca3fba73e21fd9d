"""Pictures of results, drawn by Plotly: one self-contained page, or a figure for a notebook."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sqlmine import export
from sqlmine.messages import Error
from sqlmine.options.classifiers import METHODS
from sqlmine.options.report import ReportOptions
from sqlmine.store import Store

if not all(map(find_spec, ["plotly", "networkx"])):
    raise Error("Pictures need more packages: pip install 'sqlmine[report]'")

SUFFIXES = (".html", ".htm")


def write(store: Store, name: str, path: Path, given: Mapping[str, Any]) -> None:
    from sqlmine.report import associations, models

    options = ReportOptions.of(given)
    export.check_target(path, [], SUFFIXES)
    saved = store.open(name)
    if saved.kind in METHODS:
        page = models.page(store, saved, options)
    else:
        options.refuse(["features"], f"is for a classifier, not for {saved.kind}")
        page = associations.page(store, saved)
    with export.replacing(path) as draft:
        draft.write_text(page.html(), encoding="utf-8")
