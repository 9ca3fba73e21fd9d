"""One self-contained page of pictures for a saved result."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import sqlmine.pictures  # noqa: F401 (first, since it says how to install what is missing)
from sqlmine import export
from sqlmine.options.classifiers import METHODS
from sqlmine.options.report import ReportOptions
from sqlmine.report.associations import association_page
from sqlmine.report.models import model_page
from sqlmine.store import Store

SUFFIXES = (".html", ".htm")


def write(store: Store, name: str, path: Path, given: Mapping[str, Any]) -> None:
    options = ReportOptions.of(given)
    export.check_target(path, [], SUFFIXES)
    saved = store.open(name)
    if saved.kind in METHODS:
        page = model_page(store, saved, options)
    else:
        options.refuse(["features"], f"is for a classifier, not for {saved.kind}")
        page = association_page(store, saved)
    with export.replacing(path) as draft:
        draft.write_text(page.html(), encoding="utf-8")
