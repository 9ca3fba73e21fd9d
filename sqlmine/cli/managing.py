"""Commands for tables and saved results."""

from typing import Annotated

import typer

from sqlmine.cli.app import Name, Source, command
from sqlmine.cli.terminal import emit, opened, say
from sqlmine.messages import Error, note, quoted
from sqlmine.options.baskets import LoadOptions
from sqlmine.options.session import OutputOptions, SessionOptions
from sqlmine.options.using import ShowOptions

_NEXT_STEPS = """\
Try next:
  sqlmine recommend shop --have spaghetti
  sqlmine sql "SELECT * FROM shop_rules WHERE lift > 2 AND 'milk' IN consequent"
  sqlmine rules orders --basket order_id --item product --by store --top 5
  sqlmine tune knn iris --label species --k 1:30
  sqlmine rules --help"""


@command()
def demo(session: SessionOptions) -> None:
    """Load two sample tables, mine one and classify the other.

    \b
    Example:
      sqlmine demo
    """
    with opened(session, stores=True) as db:
        for title, result in db.demo().items():
            say(f"{title}\n\n{result!r}\n")
    say(_NEXT_STEPS)


@command()
def load(source: Source, options: LoadOptions, session: SessionOptions) -> None:
    """Put a file into a table.

    \b
    Example:
      sqlmine load "SELECT * FROM orders WHERE quantity > 0" --table sales
    """
    with opened(session, stores=True) as db:
        db.load(source, **options.given())


@command()
def sql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="One or more SQL statements.")],
    output: OutputOptions,
    session: SessionOptions,
) -> None:
    """Run SQL.

    \b
    Example:
      sqlmine sql "SELECT * FROM shop_rules WHERE lift > 2"
    """
    from sqlmine.engine.duck import only_reads

    with opened(session, output, stores=not only_reads(query)) as db:
        result = db.sql(query)
        if db.engine.in_callers_transaction:
            raise Error("BEGIN has no COMMIT, so what followed it was rolled back. Add COMMIT.")
        if result is not None:
            emit(result, output)


@command()
def install(
    session: SessionOptions,
    print_only: Annotated[
        bool, typer.Option("--print", help="Print the macros as a script instead.")
    ] = False,
) -> None:
    """Add the macros that let any DuckDB client mine.

    \b
    Example:
      sqlmine install
    """
    if print_only:
        from sqlmine.association.macros import script

        say(script())
        return
    with opened(session, stores=True) as db:
        db.install()
        note("Installed apriori_rules, apriori_itemsets and apriori_recommend.")


@command("list")
def list_saved(output: OutputOptions, session: SessionOptions) -> None:
    """List the saved results.

    \b
    Example:
      sqlmine list
    """
    with opened(session, output) as db:
        emit(db.list(), output)


@command()
def show(name: Name, options: ShowOptions, output: OutputOptions, session: SessionOptions) -> None:
    """Print a saved result.

    \b
    Example:
      sqlmine show shop --sort lift --limit 5
    """
    from sqlmine.saved_results import provenance

    with opened(session, output) as db:
        result = db.show(name, **options.given())
        if origin := provenance(db.store.open(name)):
            note(origin)
        emit(result, output)


@command()
def refresh(name: Name, output: OutputOptions, session: SessionOptions) -> None:
    """Run a saved result's job again on its source, and replace it.

    \b
    Example:
      sqlmine refresh shop
    """
    with opened(session, output, stores=True) as db:
        emit(db.refresh(name), output)


@command()
def drop(name: Name, session: SessionOptions) -> None:
    """Remove a saved result and its views.

    \b
    Example:
      sqlmine drop shop
    """
    with opened(session, stores=True) as db:
        db.drop(name)
        note(f"Dropped {quoted(name)}.")
