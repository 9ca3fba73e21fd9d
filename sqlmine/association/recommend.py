"""The best next items for baskets, from saved rules."""

from typing import Any

from sqlmine.association.catalogue import find_items
from sqlmine.association.layouts import read_lines
from sqlmine.association.shape import Shape
from sqlmine.engine import Relation
from sqlmine.messages import Error, listed, note, quoted
from sqlmine.options.baskets import BasketOptions
from sqlmine.options.using import RecommendOptions
from sqlmine.result import Result
from sqlmine.sources.dataset import unused_name
from sqlmine.store import Store

_COLUMNS = ["item", "confidence", "lift", "because"]


def recommend(store: Store, name: str, source: Any, options: RecommendOptions) -> Result:
    engine, saved = store.engine, store.open(name)
    if saved.kind != "rules":
        raise Error(f"{quoted(name)} holds {saved.kind}, not rules. Make some with: rules --save.")
    by = Shape(**saved.settings["shape"]).by
    mined_with = saved.settings["options"]
    vocabulary = store.part(saved, "vocabulary")
    ignore_case = mined_with.get("ignore_case", False)

    reading = {key: value for key, value in options.given().items() if key not in ("have", "top")}
    if (source is None) == (not options.have):
        raise Error("Give either --have ITEM, or a source of baskets.")
    if source is None:
        options.refuse(reading, "needs a source of baskets")
        have = find_items(engine, vocabulary, options.have, ignore_case=ignore_case)
        items = ", ".join(f"({engine.text(item)})" for item in have)
        lines, keys = Relation.of(f"SELECT * FROM (VALUES {items}) AS have (item)"), {}
    else:
        read = read_lines(store, source, BasketOptions(**reading), segment=mined_with.get("by"))
        taken = [*_COLUMNS, by] if by else _COLUMNS
        keys = {key: unused_name(column, taken) for key, column in read.keys.items()}
        lines = read.relation

    context = {"keys": keys, "by": by, "grouped": bool(by and keys)}
    engine.progress("Matching rules")
    held = engine.create(
        "recommend/held", lines=lines, vocabulary=vocabulary, ignore_case=ignore_case, **context
    )
    table = engine.create(
        "recommend/recommend",
        rules=store.view(saved, "rules"),
        held=held,
        top=options.top,
        **context,
    )
    if not table.rows:
        what = listed(options.have) if options.have else "these baskets"
        note(f"No rule of {quoted(name)} adds to {what}. Lower thresholds would give more rules.")
    query = engine.query("recommend/ordered", table=table, **context)
    return Result(engine, query, length=table.rows)
