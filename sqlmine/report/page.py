"""A page's parts, and the HTML that holds them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from sqlmine.pictures.style import shown


@dataclass(frozen=True)
class Section:
    title: str
    caption: str
    """How to read it, and what was chosen for it."""
    figure: Figure | None = None
    sentences: Sequence[str] = ()
    rows: Sequence[Mapping[str, Any]] = ()
    is_wide: bool = False


@dataclass(frozen=True)
class Page:
    name: str
    subject: str
    facts: Mapping[str, str]
    settings: Mapping[str, Any]
    sections: Sequence[Section]

    def html(self) -> str:
        loader = FileSystemLoader(Path(__file__).parent)
        templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
        templates.globals.update(shown=shown)
        figures = [
            json.loads(each.figure.to_json()) for each in self.sections if each.figure is not None
        ]
        template = templates.get_template("page.html")
        return template.render(vars(self), figures=figures, plotly=get_plotlyjs())
