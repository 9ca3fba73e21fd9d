"""Commands for association rules."""

from sqlmine.cli.app import Name, OptionalSource, Source, command
from sqlmine.cli.terminal import emit, opened
from sqlmine.options.mining import ItemsetOptions, RelatedOptions, RuleOptions
from sqlmine.options.session import OutputOptions, SessionOptions
from sqlmine.options.using import CompareOptions, RecommendOptions


@command()
def rules(
    source: Source, options: RuleOptions, output: OutputOptions, session: SessionOptions
) -> None:
    """Mine association rules.

    \b
    Example:
      sqlmine rules orders --basket order_id --item product --min-support 0.01 --save shop
    """
    with opened(session, output, stores=options.save is not None, source=source) as db:
        emit(db.rules(source, **options.given()), output)


@command()
def itemsets(
    source: Source, options: ItemsetOptions, output: OutputOptions, session: SessionOptions
) -> None:
    """Mine frequent itemsets.

    \b
    Example:
      sqlmine itemsets orders --basket order_id --item product --min-count 50 --closed
    """
    with opened(session, output, stores=options.save is not None, source=source) as db:
        emit(db.itemsets(source, **options.given()), output)


@command()
def related(
    source: Source, options: RelatedOptions, output: OutputOptions, session: SessionOptions
) -> None:
    """List what is bought with each item, or in place of it.

    \b
    Example:
      sqlmine related orders --basket order_id --item product --top 5 --save partners
    """
    with opened(session, output, stores=options.save is not None, source=source) as db:
        emit(db.related(source, **options.given()), output)


@command()
def recommend(
    name: Name,
    source: OptionalSource = None,
    *,
    options: RecommendOptions,
    output: OutputOptions,
    session: SessionOptions,
) -> None:
    """Recommend the next items, for one basket or for many.

    \b
    Example:
      sqlmine recommend shop --have spaghetti --have "tomato sauce"
    """
    with opened(session, output) as db:
        emit(db.recommend(name, source, **options.given()), output)


@command()
def compare(
    name: Name,
    source: Source,
    options: CompareOptions,
    output: OutputOptions,
    session: SessionOptions,
) -> None:
    """Count saved rules in other baskets, and show what changed.

    \b
    Example:
      sqlmine compare shop orders --where "quantity > 0" --by store
    """
    with opened(session, output) as db:
        emit(db.compare(name, source, **options.given()), output)
