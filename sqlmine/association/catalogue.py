"""What the source's items stand for, and how they are shown: merged spellings, groups, names."""

from dataclasses import dataclass

from sqlmine.association.lines import Lines
from sqlmine.association.taxonomy import read_taxonomy
from sqlmine.engine import Engine, Relation, Table
from sqlmine.messages import Error, counted, note, quoted
from sqlmine.options.baskets import LineOptions
from sqlmine.sources.dataset import is_text
from sqlmine.sources.values import note_case_variants
from sqlmine.store import Store


@dataclass(frozen=True)
class Catalogue:
    lines: Relation
    """The lines, with each item replaced by those that it stands for."""
    items: Table
    """item, label, code, is_group, is_later, lines: every item that can be mined.

    `code` is the item as in the source, and for a group its label. It has the source's type, but is
    text with a taxonomy or merged case. For what is bought next, each product is two items, now
    and later, with one label and one code.
    """
    vocabulary: Relation
    """spelling, label, code, is_group, is_own: each way to write an item, and what it stands for.

    `code` and `is_group` describe the label. A saved vocabulary of format 1 has neither column.
    """
    ancestry: Table | None
    """item, ancestor."""

    @classmethod
    def of(cls, store: Store, lines: Lines, options: LineOptions) -> "Catalogue":
        engine = store.engine
        # Names and spellings are chosen by the source's own lines, however those are paired.
        source = lines.unpaired or lines
        is_textual = is_text(engine.columns(source.relation)["item"])
        items = engine.create("baskets/items", lines=source, is_text=is_textual)
        merges_case = options.ignore_case and is_textual
        if is_textual and not merges_case:
            note_case_variants(engine, items, "item", "items")
        ancestry = None if options.taxonomy is None else read_taxonomy(store, options.taxonomy)
        mined, meanings = lines.relation, None
        if merges_case or ancestry:
            context = {"items": items, "merges_case": merges_case, "ancestry": ancestry}
            meanings = engine.create("baskets/meanings", **context)
            if ancestry:
                ancestry = _mined_ancestry(engine, ancestry, meanings)
            mined = engine.query("baskets/meant", lines=lines, meanings=meanings)
            items = engine.create("baskets/meant_items", items=items, meanings=meanings)
        if "name" in source.extras:
            items = engine.create("baskets/names", lines=source, items=items, meanings=meanings)
        vocabulary = engine.query("baskets/vocabulary", items=items, meanings=meanings)
        catalogue = cls(mined, items, vocabulary, ancestry)
        return catalogue._with_two_sides(engine) if lines.is_paired else catalogue

    def _with_two_sides(self, engine: Engine) -> "Catalogue":
        """Make a product now and the same product later two items, so one miner finds sequences."""
        items = engine.create("baskets/sided_items", items=self.items, lines=self.lines)
        lines = engine.query("baskets/sided_lines", items=items, lines=self.lines)
        ancestry = None
        if self.ancestry:
            ancestry = engine.create("baskets/sided_kin", items=items, ancestry=self.ancestry)
        return Catalogue(lines, items, self.vocabulary, ancestry)


def _mined_ancestry(engine: Engine, ancestry: Table, meanings: Table) -> Table:
    """The pairs of item and ancestor, under the spellings that are mined."""
    [(known, placed, clash)] = engine.fetch("baskets/coverage", meanings=meanings)
    if clash is not None:
        raise Error(f"{quoted(clash)} is both an item and the name shown for a group. Rename it.")
    if known and not placed:
        raise Error("The first column of the --taxonomy holds none of the items.")
    if placed < known:
        note(f"The taxonomy has no parent for {counted(known - placed, 'item')}.")
    return engine.create("baskets/kin", ancestry=ancestry, meanings=meanings)
