"""NAME_predict: a naive Bayes model written out as one DuckDB macro."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlmine.classify.bayes.columns import Column, in_columns
from sqlmine.classify.bayes.scales import Scale
from sqlmine.classify.bayes.terms import Terms
from sqlmine.classify.classifier import Classifier, Predictions
from sqlmine.classify.samples import Inputs
from sqlmine.engine import Engine, Relation

_ONLY_FOR_LEAVE_ONE_OUT = ("n_", "total_", "seen", "different")  # the starts of columns' names


@dataclass(frozen=True)
class _Inlined:
    """A column of a table that the macro carries in its own text."""

    name: str
    type: str
    json: str


def predict_macro(
    classifier: Classifier, terms: Terms, columns: Mapping[int, Column], scales: Mapping[int, Scale]
) -> str:
    """The macro's parameters and body."""
    engine = classifier.engine
    written_out: dict[str, list[_Inlined]] = {}

    def inlined(table: Relation) -> Relation:
        name = f"_sqlmine_table_{len(written_out)}"
        written_out[name] = _columns(engine, table)
        return Relation.named(name)

    terms = replace(terms, tables={name: inlined(table) for name, table in terms.tables.items()})
    # Every type of label can be read back from its own text, but not from JSON.
    label_type = engine.columns(classifier.parts["classes"])["label"]
    as_text = inlined(classifier.parts["classes"].select("class, label::STRING AS label"))
    classes = as_text.select(f"class, label::{label_type} AS label")

    inputs = Inputs.of_macro(engine, classifier.schema, "_sqlmine_inputs")
    rows = in_columns(engine, inputs.rows(engine), ["number"], columns, scales)
    scores = engine.query("bayes/scores", rows=rows, terms=terms, joined=[], with_runner_up=False)
    predictions = Predictions(inputs, scores, classes, classifier.classes.names).rows(engine)
    return engine.render("bayes/macro", inputs=inputs, tables=written_out, predictions=predictions)


def _columns(engine: Engine, table: Relation) -> list[_Inlined]:
    types = engine.columns(table)
    needed = [name for name in types if not name.startswith(_ONLY_FOR_LEAVE_ONE_OUT)]
    rows = engine.rows(table.select(", ".join(needed)).query)
    return [
        _Inlined(name, types[name], json.dumps([row[place] for row in rows]))
        for place, name in enumerate(needed)
    ]
