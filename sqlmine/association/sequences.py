"""What is bought next: pairs each basket with what its customer went on to buy."""

from sqlmine.association.lines import Lines
from sqlmine.engine import Engine, Table
from sqlmine.messages import Error, listed, quoted
from sqlmine.options.baskets import LineOptions

_MICROSECONDS_IN_HOUR = 3_600_000_000
_KEPT_ROLES = ("weight", "segment", "value")


def paired(engine: Engine, lines: Lines, options: LineOptions) -> Lines:
    """New baskets: one for each that counts, under its key, with its own items and later ones."""
    hours = options.within_hours
    span = None if hours is None else hours * _MICROSECONDS_IN_HOUR
    timeline = engine.create("baskets/timeline", lines=lines, span=span)
    _check_baskets(engine, timeline, lines)
    _check_sequences(engine, timeline, lines, options)
    relation = engine.create("baskets/paired", lines=lines, timeline=timeline, span=span)
    engine.drop(timeline)
    extras = {role: column for role, column in lines.extras.items() if role in _KEPT_ROLES}
    return Lines(relation, lines.keys, extras, unpaired=lines)


def _check_baskets(engine: Engine, timeline: Table, lines: Lines) -> None:
    """Each basket must have one customer, and a time."""
    for *key, customer, other in engine.fetch("baskets/unplaced", timeline=timeline, lines=lines):
        if customer != other:
            raise Error(
                f"Basket {listed(key)} has two customers in {quoted(lines.extras['customer'])}: "
                f"{listed([customer, other])}. If they are two baskets, add --basket for it too."
            )
        raise Error(
            f"Basket {listed(key)} has no time in {quoted(lines.extras['time'])}. "
            "Fill it in, or leave such rows out with --where."
        )


def _check_sequences(engine: Engine, timeline: Table, lines: Lines, options: LineOptions) -> None:
    customer, time = quoted(lines.extras["customer"]), quoted(lines.extras["time"])
    [(has_next, has_counted)] = engine.rows(
        f"SELECT max(position) > 1, bool_or(is_counted) FROM {timeline}"
    )
    if not has_next:
        rows = " among the rows that meet --where" if options.where else ""
        raise Error(f"No basket has a next one: no customer in {customer} has two baskets{rows}.")
    if not has_counted:
        raise Error(
            f"No basket is {options.within} or more before the last time in {time}, "
            "so what follows it is not known. Shorten --within."
        )
