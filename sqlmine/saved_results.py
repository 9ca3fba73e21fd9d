"""What `list`, `show` and `refresh` make of an entry in the register."""

import glob
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlmine.association.shape import checked_sort, measures
from sqlmine.messages import Error, quoted
from sqlmine.options.classifiers import METHODS
from sqlmine.options.using import ShowOptions
from sqlmine.result import Result
from sqlmine.sources.dataset import is_number
from sqlmine.store import Saved, Store
from sqlmine.store.origin import Origin

_LISTED = dict.fromkeys(["name", "kind", "objects", "settings", "source", "saved"], "STRING")
_TEXT_LITERAL = re.compile(r"'([^']+)'")
_HIDDEN_SECRET = re.compile(r"[:=>]\s*\*\*\*")


def listing(store: Store) -> Result:
    rows = [
        (
            saved.name,
            saved.kind,
            ", ".join(saved.public_names),
            saved.summary,
            saved.source and str(saved.source),
            _time(saved),
        )
        for saved in store.entries()
    ]
    return Result.of(store.engine, _LISTED, rows)


def provenance(saved: Saved) -> str | None:
    """A sentence on where a result came from, if that was recorded."""
    return f"Saved at {_time(saved)}, from {saved.source}." if saved.source else None


def reshaped(store: Store, saved: Saved, options: ShowOptions) -> Saved:
    """The same rules or itemsets, with the order and the columns that `show` was asked for."""
    if not options.given():
        return saved
    shape = dict(saved.settings["shape"])
    stored = store.engine.columns(store.view(saved, saved.kind))
    added = []
    if saved.kind != "rules":
        options.refuse(["measures"], "applies only to rules")
    elif options.measures:
        added = [name for name in measures(store.engine, "formulas") if name in stored]
    if options.sort is not None:
        sortable = [name for name in stored if is_number(stored[name]) and name != shape["by"]]
        shape["sort"] = sort = checked_sort(options.sort.lower(), sortable)
        added.append(sort)
    shape["columns"] = list(dict.fromkeys([*shape["columns"], *added]))
    return replace(saved, settings=saved.settings | {"shape": shape})


def job_of(saved: Saved) -> tuple[str, list[Any], dict[str, Any]]:
    """The method of `Database` that made a result, its arguments, and its options."""
    if saved.source is None:
        raise Error(
            f"{quoted(saved.name)} was saved by an earlier sqlmine, which did not record its "
            "source. Run its job once more, with --save."
        )
    settings = saved.settings
    recorded = settings.get("auto", settings["options"]) | settings.get("training", {})
    # What sqlmine chose for the old rows, it chooses again for the new ones.
    options = {name: v for name, v in recorded.items() if name not in settings.get("chosen", ())}
    options |= {name: _readable(saved, each) for name, each in saved.other_sources.items()}
    options["save"] = saved.name
    _refuse_hidden_secrets(saved, options.get("where") or "")
    source = _readable(saved, saved.source)
    if "auto" in settings:
        return "fit", ["auto", source], options
    if saved.kind in METHODS:
        options = METHODS[saved.kind].in_effect(options)
        return settings.get("job", "fit"), [saved.kind, source], options
    return saved.job, [source], options


def _readable(saved: Saved, origin: Origin) -> str:
    """A source that reads what the recorded one did."""
    if origin.text is None:
        raise Error(
            f"{quoted(saved.name)} was made from {origin}, which cannot be read again. "
            "Run its job once more, with --save."
        )
    _refuse_hidden_secrets(saved, origin.text)
    if origin.folder is not None and Path(origin.folder) != Path.cwd():
        for text in _TEXT_LITERAL.findall(origin.text):
            if _is_relative_file(text, origin.folder):
                raise Error(
                    f"The query of {quoted(saved.name)} reads {quoted(text)}, a relative path. "
                    f"Refresh it from the folder {quoted(origin.folder)}."
                )
    return origin.text


def _is_relative_file(text: str, folder: str) -> bool:
    path = Path(text)
    if not path.suffix or path.is_absolute():
        return False
    return any(glob.glob(text, root_dir=each) for each in (folder, Path.cwd()))  # noqa: PTH207


def _refuse_hidden_secrets(saved: Saved, text: str) -> None:
    if _HIDDEN_SECRET.search(text):
        raise Error(
            f"The source of {quoted(saved.name)} needs a password, which is never stored. "
            "Run its job once more, with --save."
        )


def _time(saved: Saved) -> str | None:
    return f"{saved.time:%Y-%m-%d %H:%M:%S} UTC" if saved.time else None
