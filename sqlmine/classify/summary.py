"""What `fit` and `show` print of a model."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlmine.classify.classifier import Classifier
from sqlmine.classify.marks import Marks, Record
from sqlmine.display import Preview
from sqlmine.options.classifiers import Method, Parzen
from sqlmine.result import Result

_TYPES = {str: "STRING", int: "BIGINT"}


class Summary(Result):
    """One row: the method, what it was fitted on, and how it does by leave-one-out."""

    def __init__(self, classifier: Classifier, record: Record, more: Mapping[str, str]) -> None:
        """`more` holds further columns."""
        row = {
            **described(classifier.method),
            "label": classifier.schema.label,
            "rows": classifier.classes.total,
            "classes": len(classifier.classes),
            "features": len(classifier.schema.features),
            **figures(classifier, record.marks),
            **more,
        }
        columns = {name: _TYPES.get(type(value), "DOUBLE") for name, value in row.items()}
        table = Result.of(classifier.engine, columns, [list(row.values())])
        super().__init__(classifier.engine, table.content, length=1)
        self._tried = record.tried

    @property
    def tried(self) -> Sequence[Mapping[str, Any]]:
        """The models that `fit auto` compared, each with its figures. The first was kept."""
        return self._tried

    def text(self, limit: int | None = None) -> str:
        """The row for a terminal, under any models that were compared."""
        own = super().text(limit)
        if not self.tried:
            return own
        return f"Tried:\n{self._comparison().text()}\n\nKept, allowing for this choice too:\n{own}"

    def _repr_html_(self) -> str | None:
        own = super()._repr_html_()
        return self._comparison().html() + own if own and self.tried else own

    def _comparison(self) -> Preview:
        return Preview(list(self.tried[0]), [list(row.values()) for row in self.tried])


def described(method: Method) -> dict[str, str]:
    """With the settings that are not defaults, and the kernel, without which h says little."""
    settings = method.given()
    if isinstance(method, Parzen):
        settings["kernel"] = method.kernel
    text = " ".join(
        f"{name}={','.join(value) if isinstance(value, tuple) else value}"
        for name, value in settings.items()
    )
    return {"method": method.name, "settings": text}


def figures(classifier: Classifier, marks: Marks | None) -> dict[str, float | None]:
    """The cost is that of all the training rows, even if a sample of them was tested."""
    names = ("accuracy", "baseline", "balanced_accuracy")
    costs = classifier.schema.costs
    if marks is None:
        return dict.fromkeys([*names, "cost"] if costs else names)
    found: dict[str, float | None] = {name: getattr(marks, name) for name in names}
    if costs:
        found["cost"] = marks.cost(costs) * (classifier.classes.total / marks.total)
    return found
