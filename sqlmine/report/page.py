"""A page's sections, and the HTML that holds them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from sqlmine.pictures.wording import name_of
from sqlmine.report.parts import Chart, Part
from sqlmine.store import Saved


@dataclass(frozen=True)
class Section:
    title: str
    caption: str
    """How to read it, and what was chosen for it."""
    part: Part | None = None
    is_wide: bool = False


class Fact(NamedTuple):
    """A figure at the head of the page."""

    label: str
    text: str


@dataclass(frozen=True)
class Page:
    saved: Saved
    subject: str
    facts: Sequence[Fact]
    settings: Mapping[str, Any]
    sections: Sequence[Section]

    def html(self) -> str:
        templates = Environment(
            loader=FileSystemLoader(Path(__file__).parent / "templates"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        settings = {name: value for name, value in self.settings.items() if value is not False}
        has_charts = any(isinstance(section.part, Chart) for section in self.sections)
        return templates.get_template("page.html").render(
            vars(self),
            provenance=_provenance(self.saved),
            settings={name.replace("_", " "): _setting(v) for name, v in settings.items()},
            plotly=get_plotlyjs() if has_charts else "",
        )


def _setting(value: Any) -> str:
    if isinstance(value, Mapping):
        value = [f"{name_of(key)}={each}" for key, each in value.items()]
    if isinstance(value, list | tuple):
        return ", ".join(map(_setting, value))
    if isinstance(value, float):
        return f"{value:g}"
    return "" if value is True else name_of(value)


def _provenance(saved: Saved) -> str:
    """A page is made to be shared, so it names a file without the folders that lead to it."""
    if saved.source is None:
        return ""
    kind, text = saved.source.kind, saved.source.text
    source: str
    if text is None:
        source = "data given in Python" if kind == "frame" else kind
    else:
        source = f"the {kind} {Path(text).name if kind == 'file' else ' '.join(text.split())}"
    return f"From {name_of(source)}. Saved on {saved.time:%Y-%m-%d at %H:%M} UTC."
