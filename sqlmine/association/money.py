"""`--value`: puts what each rule is worth beside its counts."""

from sqlmine.association.found import Found
from sqlmine.association.value import valued


def with_money(found: Found) -> Found:
    search = found.search
    steps, baskets = search.steps, search.baskets
    search.engine.progress("Adding up the money")
    rules = steps.create(
        "rules/labelled",
        rules=found.results,
        named=search.engine.store(found.named(found.keys()), "named"),
        groups=baskets.group_table,
    )
    labelled = rules.select(
        "id, antecedent_items AS antecedent, consequent_items AS consequent"
        + (", segment" if baskets.by else "")
    )
    values = valued(search.engine, labelled, baskets.catalogue)
    return found.with_results(steps.create("rules/valued", rules=rules, values=values))
